#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

Parameter distance(std::string axis, std::string help) {
  return {.name = std::move(axis),
          .help = std::move(help),
          .initial = "0",
          .limits = {-1e9, 1e9},
          .adapt = [](Parameter& parameter, const Description& input) {
            lengthSlider(-0.5, 0.5)(parameter, input);
            if (parameter.name == "z") onlyIn3D(parameter, input);
          }};
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  moveContent(step, Affine::translation({given.number("x"), given.number("y"), given.number("z")}));
}

}  // namespace

StepType translateStep() {
  return {.name = "translate",
          .title = "Translate",
          .family = "geometry",
          .help = "Moves the content within its grid",
          .kinds = movableKinds(),
          .parameters = {distance("x", "To the right, to the east, or to the patient's left"),
                         distance("y", "Down, to the north, or to the patient's back"),
                         distance("z", "Towards the patient's head")},
          .skippable = true,
          .telling = [](const Description& input) { return Values{{"x", toText(0.15 * extentOf(input), 2)}}; },
          .build = build};
}

}  // namespace diptych
