#include <algorithm>

#include "core/steps/geometry/geometry.h"
#include "core/steps/terrain/edge_slope.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const int dimensions = step.input.dimensions();
  const bool byLongest = step.arguments.has("longest");
  if (byLongest && step.arguments.has("size")) refuse("give size or longest, not both.");
  Vec3 size = step.arguments.perAxis(byLongest ? "longest" : "size", dimensions, 1);
  if (byLongest || step.arguments.numbers("size").size() == 1) {
    const auto& now = step.input.grid.size;
    const auto [shortest, longest] = std::minmax_element(now.begin(), now.begin() + dimensions);
    const double factor = size.x / (byLongest ? *longest : *shortest);
    for (int axis = 0; axis < dimensions; ++axis) size[axis] = std::max(std::round(now[axis] * factor), 1.);
  }
  addResize(step, size);
  detail::continueSlopeAtEdges(step);
}

}  // namespace

StepType resizeStep() {
  Parameter longest = detail::advanced(sizeParameter("In place of a size: the longest side of the result"));
  longest.name = "longest";
  longest.type = ParameterType::integer;
  return {.name = "resize",
          .title = "Resize",
          .family = "geometry",
          .help = "Puts the same extent on more or fewer cells",
          .kinds = movableKinds(),
          .parameters = {sizeParameter("The size of the result; one number is its shorter side"), filterParameter(),
                         longest},
          .telling = [](const Description& input) { return sizeShare(input, 0.125); },
          .build = build};
}

}  // namespace diptych
