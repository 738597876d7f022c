#include "core/steps/geometry/geometry.h"
#include "core/steps/labels/labels.h"

namespace diptych {
namespace {

/// A name stays with its number: what was the left kidney is now the right one.
void swapLabels(StepContext& step) {
  const detail::LabelMap pairs = detail::labelMapOf(step, "swap", true);
  const auto swapped = [&](const PassPtr& labels) { return detail::relabelled(labels, pairs, true, false); };
  const bool isLabels = step.input.kind == Kind::labels;
  if (!isLabels && !step.labels()) step.warn("there are no labels to swap.");
  step.chain.changeLabels(swapped);
  if (isLabels) step.chain.continueFrom(swapped(step.chain.image()));
}

void build(StepContext& step) {
  if (step.arguments.has("swap")) swapLabels(step);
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
          .parameters = {axes,
                         {.name = "swap",
                          .type = ParameterType::text,
                          .help = "Pairs of labels that change places, such as left and right: 1:2,5:6",
                          .advanced = true}},
          .skippable = true,
          .build = build};
}

}  // namespace diptych
