#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/shadow.h"
#include "kernels/terrain/shadow_math.h"

namespace diptych::kernels::detail {
namespace {

DIPTYCH_VECTORISED void computeRow(const SunlitCell& shared, int y, int z) {
  constexpr int cellsTogether = 256;
  const SunlitCell cell = shared;
  for (int x = cell.output.box.begin[0]; x < cell.output.box.end[0]; x += cellsTogether) {
    cell.compute(Run<2, cellsTogether, 0>{{x, y, z}, smaller(cellsTogether, cell.output.box.end[0] - x)});
  }
}

}  // namespace

void findSunlit(Stream& stream, const View& heights, const View& output, const SunRay& ray) {
  std::vector<CrossingStep> steps;
  for (const auto& [x, y, nextInColumn, share] : ray.crossings) {
    const int toNext = nextInColumn ? static_cast<int>(heights.rowPitch) : 1;
    steps.push_back({y * heights.rowPitch + x, share > 0 ? toNext : 0, share});
  }
  const int count = static_cast<int>(steps.size()), perRow = ray.rises.size() > steps.size() ? count : 0;
  const SunlitCell cell{heights, output, stream.send(steps), stream.send(ray.rises), count, perRow, ray.upward};
  if (stream.isGpu()) return forEachCellOnGpu(stream, output.box, cell);
  forEachRow(output.box, count / 8 + 1, [&](int y, int z) { computeRow(cell, y, z); });
}

}  // namespace diptych::kernels::detail
