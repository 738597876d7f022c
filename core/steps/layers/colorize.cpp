#include "core/data/colour_map.h"
#include "core/data/default_look.h"
#include "core/steps/declare.h"
#include "core/steps/intensity/intensity.h"
#include "core/steps/layers/colouring.h"

namespace diptych {
namespace {

std::optional<double> endOf(StepContext& step, const PassPtr& values, const std::string& name) {
  if (step.arguments.is(name, "auto")) return std::nullopt;
  const double number = step.arguments.number(name);
  return step.arguments.text(name).ends_with('%') ? step.percentile(detail::shownChannels(step, values), number)
                                                  : number;
}

void build(StepContext& step) {
  const PassPtr values = step.chain.image();
  const std::string map = step.arguments.is("map", "auto") ? "" : step.arguments.text("map");
  step.chain.continueFrom(
      detail::coloured(step, values, values, {map, endOf(step, values, "low"), endOf(step, values, "high")}));
}

Parameter mapParameter() {
  std::vector<std::string> names{"auto"};
  for (const ColourMap& map : colourMaps()) names.push_back(map.name);
  Parameter map = choiceOf("map", "The colours; auto takes those that suit the data", std::move(names));
  map.adapt = [](Parameter& parameter, const Description& input) {
    parameter.offered = input.kind != Kind::labels && !isColour(input);
  };
  return map;
}

Parameter endParameter(std::string name, std::string help) {
  return {.name = std::move(name),
          .help = std::move(help),
          .initial = "auto",
          .choices = {"auto"},
          .takesPercent = true,
          .adapt = [](Parameter& parameter, const Description& input) {
            valueSlider(0, 1)(parameter, input);
            parameter.offered = input.kind != Kind::labels;
          }};
}

}  // namespace

StepType colorizeStep() {
  return {.name = "colorize",
          .title = "Colourise",
          .family = "layers",
          .help = "Turns values into a picture, as the window shows them",
          .kinds = movableKinds(),
          .parameters = {mapParameter(),
                         endParameter("low", "The value, or a percentile such as 2%, that takes the first colour"),
                         endParameter("high", "The one that takes the last")},
          .build = build};
}

}  // namespace diptych
