#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/dominance.h"

namespace diptych::kernels::detail {
namespace {

DIPTYCH_VECTORISED void computeRow(const DominanceCell& shared, int y, int z) {
  constexpr int cellsTogether = 256;
  const DominanceCell cell = shared;
  for (int x = cell.output.box.begin[0]; x < cell.output.box.end[0]; x += cellsTogether) {
    cell.compute(Run<2, cellsTogether, 0>{{x, y, z}, smaller(cellsTogether, cell.output.box.end[0] - x)});
  }
}

}  // namespace

void findDominance(Stream& stream, const View& heights, const View& output, const std::vector<RingSample>& samples,
                   float scale) {
  const DominanceCell cell{heights, output, stream.send(samples), static_cast<int>(samples.size()), scale};
  if (stream.isGpu()) return forEachCellOnGpu(stream, output.box, cell);
  forEachRow(output.box, cell.sampleCount / 8 + 1, [&](int y, int z) { computeRow(cell, y, z); });
}

}  // namespace diptych::kernels::detail
