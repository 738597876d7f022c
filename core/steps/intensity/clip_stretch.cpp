#include <algorithm>

#include "core/engine/passes/mix_pass.h"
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

void checkOrder(const StepContext& step, Interval limits) {
  // A percentile is only a placeholder until there is an engine to measure it.
  const bool comparable =
      step.measures() || step.arguments.text("low").ends_with('%') == step.arguments.text("high").ends_with('%');
  if (comparable && limits.low > limits.high) {
    refuse("low (" + toText(limits.low, 6) + ") is above high (" + toText(limits.high, 6) + ").");
  }
}

/// For all colour channels, or for each if they are unlike and a percentile is asked for.
std::vector<Interval> limitsOf(StepContext& step, bool openEnds) {
  const auto isOpen = [&](const std::string& name) {
    return openEnds && step.arguments.is(name, name == "low" ? "0%" : "100%");
  };
  const auto isMeasured = [&](const std::string& name) {
    return step.arguments.text(name).ends_with('%') && !isOpen(name);
  };
  const bool apart =
      !detail::hasColours(step.input) && step.input.colourChannels() > 1 && (isMeasured("low") || isMeasured("high"));
  std::vector<Interval> limits(apart ? step.input.colourChannels() : 1);
  for (int channel = 0; channel < std::ssize(limits); ++channel) {
    const auto limit = [&](const std::string& name, double open) {
      const double number = step.arguments.number(name);
      if (!isMeasured(name)) return isOpen(name) ? open : number;
      return apart ? step.percentile(detail::channelOf(step.chain.image(), channel), number)
                   : step.chain.percentile(number);
    };
    limits[channel] = {limit("low", -INFINITY), limit("high", INFINITY)};
    checkOrder(step, limits[channel]);
  }
  return limits;
}

void buildClip(StepContext& step) { detail::addLimitedLines(step, {{}}, limitsOf(step, true), step.input); }

void buildStretch(StepContext& step) {
  const std::vector<Interval> limits = limitsOf(step, false);
  Description output = step.input;
  output.encoding = retyped(output.encoding, step.chain.outputType().value_or(output.encoding.type));
  const Interval to = fullRange(output.encoding.type);
  if (output.encoding.hasNodata) output.encoding.nodata = spareNodata(output.encoding.type);
  output.unit.clear();
  output.metresPerValue.reset();
  output.display = {output.display.colourMap, to};
  std::vector<Line> lines(limits.size());
  std::ranges::transform(limits, lines.begin(), [&](Interval from) {
    return Line{from.low, from.high > from.low ? (to.high - to.low) / (from.high - from.low) : 0, to.low};
  });
  detail::addLimitedLines(step, lines, {to}, output);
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
