#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

/// One value per colour channel: as given, or measured.
std::vector<double> perChannel(const StepContext& step, const std::string& name, double Statistics::* measured) {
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
  values.resize(colours, values.front());
  return values;
}

void build(StepContext& step) {
  const std::vector<double> means = perChannel(step, "mean", &Statistics::mean);
  const std::vector<double> deviations = perChannel(step, "std", &Statistics::deviation);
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
                         choiceOf("mask", "With nonzero, zeros are not measured and stay zero", {"all", "nonzero"})},
          .skippable = true,
          .build = build};
}

}  // namespace diptych
