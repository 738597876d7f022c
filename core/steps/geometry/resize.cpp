#include <algorithm>

#include "core/steps/geometry/geometry.h"
#include "core/steps/terrain/edge_slope.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const int dimensions = step.input.dimensions();
  Vec3 size = step.arguments.perAxis("size", dimensions, 1);
  if (step.arguments.numbers("size").size() == 1) {
    const auto& now = step.input.grid.size;
    const double factor = size.x / *std::min_element(now.begin(), now.begin() + dimensions);
    for (int axis = 0; axis < dimensions; ++axis) size[axis] = std::round(now[axis] * factor);
  }
  addResize(step, size);
  detail::continueSlopeAtEdges(step);
}

}  // namespace

StepType resizeStep() {
  return {.name = "resize",
          .title = "Resize",
          .family = "geometry",
          .help = "Puts the same extent on more or fewer cells",
          .kinds = movableKinds(),
          .parameters = {sizeParameter("The size of the result; one number is its shorter side"), filterParameter()},
          .telling = [](const Description& input) { return sizeShare(input, 0.125); },
          .build = build};
}

}  // namespace diptych
