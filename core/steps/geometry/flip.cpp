#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const Grid& grid = step.input.grid;
  Affine mirror;
  for (const std::string& name : split(step.arguments.text("axes"), ",")) {
    const int axis = name.front() - 'x';
    if (axis >= step.input.dimensions()) refuse("a 2D input has no z axis to flip.");
    mirror.axes[axis][axis] = -1;
    mirror.origin[axis] = grid.size[axis] - 1;
  }
  step.chain.move(mirror, grid);
}

}  // namespace

StepType flipStep() {
  Parameter axes = choiceOf("axes", "The grid's own axes", {"x", "y", "x,y", "z", "x,z", "y,z", "x,y,z"});
  axes.adapt = [](Parameter& parameter, const Description& input) {
    if (input.dimensions() == 2) parameter.choices.resize(3);
  };
  return {.name = "flip",
          .title = "Flip",
          .family = "geometry",
          .help = "Mirrors the content, exactly",
          .kinds = movableKinds(),
          .parameters = {axes},
          .skippable = true,
          .build = build};
}

}  // namespace diptych
