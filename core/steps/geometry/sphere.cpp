#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

/// Each axis of the offset from the centre is multiplied by a factor between those of the nearest and farthest point.
Bounds bulged(const Bounds& bounds, Vec3 centre, double amount, double radius) {
  const Vec3 low = bounds.low - centre, high = bounds.high - centre;
  Vec3 nearest, farthest;
  for (int axis = 0; axis < 3; ++axis) {
    nearest[axis] = std::clamp(0., low[axis], high[axis]);
    farthest[axis] = std::max(-low[axis], high[axis]);
  }
  const double a = 1 - amount + amount * length(nearest) / radius, b = 1 - amount + amount * length(farthest) / radius;
  Bounds result;
  for (int axis = 0; axis < 3; ++axis) {
    std::tie(result.low[axis], result.high[axis]) =
        std::minmax({a * low[axis], a * high[axis], b * low[axis], b * high[axis]});
  }
  return {result.low + centre, result.high + centre};
}

void build(StepContext& step) {
  const Grid& grid = step.input.grid;
  const double amount = step.arguments.number("amount");
  const double radius = std::max(std::floor(std::max(grid.size[0], grid.size[1]) / 2.), 1.);
  const Vec3 centre = grid.centreIndex();
  step.chain.bend({.bend = {.kind = kernels::Bend::Kind::sphere,
                            .amplitude = {static_cast<float>(amount), static_cast<float>(amount / radius)}},
                   .toLocal = Affine::translation(centre * -1),
                   .reach = [=](const Bounds& bounds) { return bulged(bounds, centre, amount, radius); }});
}

}  // namespace

StepType sphereStep() {
  return {.name = "sphere",
          .title = "Sphere",
          .family = "geometry",
          .help = "Bulges the middle, as a fisheye lens does",
          .kinds = movableKinds(),
          .parameters = {{.name = "amount",
                          .help = "0 leaves the input as it is, and less pinches it",
                          .initial = "1",
                          .slider = {-1, 1},
                          .limits = {-10, 10}}},
          .skippable = true,
          .build = build};
}

}  // namespace diptych
