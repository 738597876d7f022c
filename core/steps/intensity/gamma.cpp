#include "core/data/text.h"
#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

/// As nnU-Net draws from a range around 1: as often below it as above.
double exponentOf(StepContext& step) {
  const Interval range = step.arguments.range("value");
  if (!step.arguments.flag("balanced") || !(range.low < 1 && range.high > 1)) return step.arguments.number("value");
  Random random = step.random();
  const double exponent = random.uniform() < 0.5 ? random.uniform(range.low, 1) : random.uniform(1, range.high);
  step.recordValue("value", step.outcome.drawn["value"] = toText(exponent));
  return exponent;
}

void restoreStatistics(StepContext& step, const std::vector<Statistics>& before) {
  const std::vector<Statistics> after = colourStatistics(step);
  std::vector<Line> lines(before.size());
  for (std::size_t c = 0; c < lines.size(); ++c) {
    lines[c] = {after[c].mean, after[c].deviation > 0 ? before[c].deviation / after[c].deviation : 1, before[c].mean};
  }
  step.beginStage("statistics restored");
  addColourOp(step, {}, lines);
}

void build(StepContext& step) {
  const double exponent = exponentOf(step);
  const std::vector<Statistics> before = colourStatistics(step);
  // The inverted curve is the plain one, measured down from the maximum.
  const bool inverted = step.arguments.flag("invert");
  std::vector<Line> lines;
  for (const Statistics& channel : before) {
    const double span = channel.maximum > channel.minimum ? channel.maximum - channel.minimum : 1;
    lines.push_back({.pivot = inverted ? channel.maximum : channel.minimum, .factor = (inverted ? -1 : 1) / span});
  }
  addColourOp(step, {.kind = kernels::PointOp::Kind::power, .exponent = static_cast<float>(exponent)}, lines);
  if (step.arguments.is("keep", "statistics")) restoreStatistics(step, before);
}

}  // namespace

StepType gammaStep() {
  return {.name = "gamma",
          .title = "Gamma",
          .family = "intensity",
          .help = "Bends the values along a power curve between their minimum and maximum",
          .kinds = imageKinds(),
          .parameters = detail::withChannelDraws(
              {{.name = "value",
                .help = "Above 1 darkens",
                .initial = "1",
                .slider = {0.2, 5},
                .limits = {0.01, 100},
                .logarithmic = true},
               flagOf("invert", "Bends from the bright end instead"),
               choiceOf("keep", "The minimum and maximum, or the mean and standard deviation", {"range", "statistics"},
                        true),
               detail::advanced(flagOf("balanced", "Draws from a range as often below 1 as above"))}),
          .skippable = true,
          .telling = always({{"value", "2.2"}}),
          .build = build};
}

}  // namespace diptych
