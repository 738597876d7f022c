#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/horizon_math.h"

namespace diptych::kernels {
namespace {

DIPTYCH_VECTORISED void computeRow(const HorizonCell& shared, int y, int z) {
  constexpr int cellsTogether = 256;
  const HorizonCell cell = shared;
  for (int x = cell.output.box.begin[0]; x < cell.output.box.end[0]; x += cellsTogether) {
    cell.compute(Run<2, cellsTogether, 0>{{x, y, z}, smaller(cellsTogether, cell.output.box.end[0] - x)});
  }
}

}  // namespace

void findHorizons(Stream& stream, const View& heights, const View& output, const Horizon& horizon) {
  std::vector<RayStep> steps;
  int rays = 0;
  for (const RaySample& sample : horizon.samples) {
    steps.push_back({sample.y * heights.rowPitch + sample.x, sample.endsRay});
    rays += sample.endsRay ? 1 : 0;
  }
  const int count = steps.size(), perRow = horizon.inverseDistances.size() > steps.size() ? count : 0;
  const HorizonCell cell{
      heights, output, horizon.product,   stream.send(steps), stream.send(horizon.inverseDistances), count,
      perRow,  rays,   horizon.sunTangent};
  if (stream.isGpu()) return forEachCellOnGpu(stream, output.box, cell);
  forEachRow(output.box, count / 8 + 1, [&](int y, int z) { computeRow(cell, y, z); });
}

}  // namespace diptych::kernels
