#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

/// One value per colour channel: as given, or measured.
std::vector<double> perChannel(const StepContext& step, const std::string& name, double Statistics::* measured,
                               double perLevel) {
  const std::size_t colours = step.input.colourChannels();
  std::vector<double> values;
  if (step.arguments.is(name, "auto")) {
    for (const Statistics& channel : step.chain.statistics(step.arguments.is("mask", "nonzero"))) {
      values.push_back(channel.*measured);
    }
  } else {
    values = step.arguments.numbers(name);
    if (values.size() != 1 && values.size() != colours) {
      refuse(name + " needs one number, or one for each of the " + toText(colours) + " channels, not " +
             toText(values.size()) + ".");
    }
  }
  for (double& value : values) value *= step.arguments.is(name, "auto") ? 1 : perLevel;
  values.resize(colours, values.front());
  return values;
}

/// What one of the levels that `white` counts comes to in the input's values.
double valuesPerLevel(StepContext& step) {
  if (!step.arguments.has("white")) return 1;
  const ValueType type = step.input.encoding.type;
  constexpr double farAboveOne = 2;
  // No picture has a white of 32 bits.
  if (isInteger(type) ? bytesOf(type) > 2 : pooled(colourStatistics(step)).maximum > farAboveOne) {
    step.outcome.warnings.add({.cause = "its input is " + toText(type) +
                                        " beyond 0..1, which is taken as levels up to " +
                                        toText(step.arguments.number("white")) + ".",
                               .remedy = {"If it is not, stretch it to 0..1 first."}});
    return 1;
  }
  return fullRange(type).high / step.arguments.number("white");
}

void build(StepContext& step) {
  const double perLevel = valuesPerLevel(step);
  const std::vector<double> means = perChannel(step, "mean", &Statistics::mean, perLevel);
  const std::vector<double> deviations = perChannel(step, "std", &Statistics::deviation, perLevel);
  std::vector<Line> lines;
  for (std::size_t c = 0; c < means.size(); ++c) {
    if (std::isnan(means[c] + deviations[c])) refuse("channel " + toText(c) + " has no values to measure.");
    if (deviations[c] == 0) {
      refuse(step.arguments.is("std", "auto") ? "channel " + toText(c) + " is constant, so its std is 0; give std=."
                                              : "std must not be 0.");
    }
    lines.push_back({.pivot = means[c], .factor = 1 / deviations[c]});
  }

  Description output = step.input;
  output.encoding = {};
  if (step.input.encoding.hasNodata || output.kind == Kind::elevation)
    output.encoding = {.hasNodata = true, .nodata = -9999};
  output.unit = "σ";
  output.metresPerValue.reset();
  output.display.range = Interval{-3, 3};
  output.display.cyclic = false;
  addPointOp(step, {.keepsZeros = step.arguments.is("mask", "nonzero")}, lines, output);
}

Parameter measurable(std::string name, std::string help, Interval limits) {
  return {.name = std::move(name),
          .type = ParameterType::numbers,
          .help = std::move(help),
          .initial = "auto",
          .limits = limits,
          .choices = {"auto"}};
}

}  // namespace

StepType normalizeStep() {
  return {.name = "normalize",
          .title = "Normalize",
          .family = "intensity",
          .help = "Subtracts a mean and divides by a standard deviation, giving float32",
          .kinds = imageKinds(),
          .parameters = {measurable("mean", "One number, one per channel, or measured per channel", Parameter{}.limits),
                         measurable("std", "Likewise", {0, Parameter::unlimited}),
                         choiceOf("mask", "With nonzero, zeros are not measured and stay zero", {"all", "nonzero"}),
                         {.name = "white",
                          .help = "The white that mean and std are given for, such as 255; they then suit any type",
                          .slider = {1, 255},
                          .limits = {1e-6, Parameter::unlimited},
                          .advanced = true}},
          .skippable = true,
          .build = build};
}

}  // namespace diptych
