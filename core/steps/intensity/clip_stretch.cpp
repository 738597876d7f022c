#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

std::vector<Parameter> limitParameters() {
  const auto limit = [](std::string name, std::string initial) {
    return Parameter{.name = std::move(name),
                     .help = "A value, or a percentile of the data such as 0.5%",
                     .initial = std::move(initial),
                     .takesPercent = true,
                     .adapt = valueSlider(0, 1)};
  };
  return {limit("low", "0%"), limit("high", "100%")};
}

double limitOf(const StepContext& step, const std::string& name) {
  const double number = step.arguments.number(name);
  return step.arguments.text(name).ends_with('%') ? step.chain.percentile(number) : number;
}

void checkOrder(const StepContext& step, Interval limits) {
  // A percentile is only a placeholder until there is an engine to measure it.
  const bool comparable =
      step.measures() || step.arguments.text("low").ends_with('%') == step.arguments.text("high").ends_with('%');
  if (comparable && limits.low > limits.high) {
    refuse("low (" + toText(limits.low, 6) + ") is above high (" + toText(limits.high, 6) + ").");
  }
}

void buildClip(StepContext& step) {
  const Interval limits{step.arguments.is("low", "0%") ? -INFINITY : limitOf(step, "low"),
                        step.arguments.is("high", "100%") ? INFINITY : limitOf(step, "high")};
  checkOrder(step, limits);
  addPointOp(step, {.low = static_cast<float>(limits.low), .high = static_cast<float>(limits.high)}, {{}}, step.input);
}

void buildStretch(StepContext& step) {
  const Interval from{limitOf(step, "low"), limitOf(step, "high")};
  checkOrder(step, from);
  Description output = step.input;
  output.encoding = retyped(output.encoding, step.chain.outputType().value_or(output.encoding.type));
  const Interval to = fullRange(output.encoding.type);
  if (output.encoding.hasNodata) output.encoding.nodata = spareNodata(output.encoding.type);
  output.unit.clear();
  output.metresPerValue.reset();
  output.display = {output.display.colourMap, to};
  const double factor = from.high > from.low ? (to.high - to.low) / (from.high - from.low) : 0;
  addPointOp(step, {.low = static_cast<float>(to.low), .high = static_cast<float>(to.high)},
             {{from.low, factor, to.low}}, output);
}

}  // namespace

StepType clipStep() {
  return {.name = "clip",
          .title = "Clip",
          .family = "intensity",
          .help = "Holds the values between two limits",
          .kinds = imageKinds(),
          .parameters = limitParameters(),
          .skippable = true,
          .telling = always({{"low", "20%"}, {"high", "80%"}}),
          .build = buildClip};
}

StepType stretchStep() {
  return {.name = "stretch",
          .title = "Stretch",
          .family = "intensity",
          .help = "Maps the values between two limits onto the output type's range, or onto 0 to 1 for floats",
          .kinds = imageKinds(),
          .parameters = limitParameters(),
          .skippable = true,
          .telling = always({{"low", "10%"}, {"high", "90%"}}),
          .build = buildStretch};
}

}  // namespace diptych
