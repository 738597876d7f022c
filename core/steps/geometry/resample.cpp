#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const int dimensions = step.input.dimensions();
  const Vec3 spacing = step.arguments.perAxis("spacing", dimensions, 1), now = cellLengths(step.input.grid);
  Vec3 size = sizeOf(step.input.grid);
  for (int axis = 0; axis < dimensions; ++axis)
    size[axis] = std::max(std::round(size[axis] * now[axis] / spacing[axis]), 1.);
  addResize(step.chain, size);
}

void fitSpacing(Parameter& spacing, const Description& input) {
  spacing.measureOn(input.grid);
  spacing.slider = {tidy(finestCellLength(input) / 2), tidy(finestCellLength(input) * 16)};
}

}  // namespace

StepType resampleStep() {
  return {
      .name = "resample",
      .title = "Resample",
      .family = "geometry",
      .help = "Puts the same extent on cells of another length",
      .kinds = movableKinds(),
      .parameters = {{.name = "spacing",
                      .type = ParameterType::numbers,
                      .help = "The length of a cell, for all axes or for each; it bends a little to keep the extent",
                      .limits = {1e-9, 1e9},
                      .logarithmic = true,
                      .count = 1,
                      .adapt = fitSpacing}},
      .telling = [](const Description& input) { return Values{{"spacing", toText(4 * finestCellLength(input), 2)}}; },
      .build = build};
}

}  // namespace diptych
