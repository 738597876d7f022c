#include "core/steps/terrain/edge_slope.h"

#include <algorithm>

#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/edge_slope.h"

namespace diptych::detail {
namespace {

/// The new cells that lie between old centres; all of an axis on which those are too few to mirror.
Region interpolatedCells(const Grid& old, const Description& output) {
  constexpr double roundingCells = 1e-6;
  const Affine toNew = output.grid.indexToWorld.inverse() * old.indexToWorld;
  const Vec3 first = toNew({}), last = toNew(old.centreIndex() * 2);
  Region inner = output.whole();
  for (const int axis : {xAxis, yAxis}) {
    if (toNew.axes[axis][axis] <= 1) continue;  // Coarser cells have no rim.
    const std::int64_t size = inner.size(axis);
    const auto begin = std::max<std::int64_t>(std::llround(std::ceil(first[axis] - roundingCells)), 0);
    const auto end = std::min<std::int64_t>(std::llround(std::floor(last[axis] + roundingCells)) + 1, size);
    if (std::max(begin, size - end) < end - begin) inner = inner.with(axis, begin, end);
  }
  return inner;
}

}  // namespace

void continueSlopeAtEdges(StepContext& step) {
  const Description output = step.chain.description();
  const Sampling& sampling = step.chain.sampling();
  if (output.kind != Kind::elevation || !output.holdsHeights() || output.channels != 1 ||
      sampling.interpolation == Interpolation::nearest || sampling.border != Border::constant)
    return;
  const Region inner = interpolatedCells(step.input.grid, output);
  if (inner == output.whole()) return;

  Pass pass{.description = output};
  pass.needs = [inner](std::size_t, const Region& wanted) {
    Region region = wanted;
    for (const int axis : {xAxis, yAxis}) {
      region.begin[axis] = std::min(wanted.begin[axis], 2 * inner.end[axis] - 1 - wanted.end[axis]);
      region.end[axis] = std::max(wanted.end[axis], 2 * inner.begin[axis] + 1 - wanted.begin[axis]);
    }
    return region;
  };
  pass.run = eachImage([inner = boxOf(inner)](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::forEachCell(stream, to.box, kernels::detail::ContinueSlope{from, to, inner});
  });
  step.chain.append(std::move(pass));
}

}  // namespace diptych::detail
