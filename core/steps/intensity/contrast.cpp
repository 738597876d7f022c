#include "core/data/text.h"
#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

/// Twelve bits are often stored in sixteen, and levels up to 255 in floats.
void warnIfMidGreyIsAmiss(StepContext& step, Interval range) {
  if (bytesOf(step.input.encoding.type) == 1 || !step.measures()) return;
  const Statistics all = pooled(colourStatistics(step));
  const double span = range.high - range.low;
  const bool overflows = all.maximum > range.high + span || all.minimum < range.low - span;
  if (!overflows && !(all.maximum - all.minimum <= span / 4 && (all.maximum < range.low + span / 4 || range.low < 0)))
    return;
  step.outcome.warnings.add({.cause = "it takes the picture to run from " + toText(range.low) + " to " +
                                      toText(range.high) + ", and its values lie far from that.",
                             .remedy = {"Give center=mean, or a value."}});
}

std::vector<double> centresOf(StepContext& step) {
  const bool automatic = step.arguments.is("center", "auto");
  if (automatic && step.input.kind == Kind::picture) {
    const Interval range = fullRange(step.input.encoding.type);
    warnIfMidGreyIsAmiss(step, range);
    const double middle = (range.low + range.high) / 2;
    return {isInteger(step.input.encoding.type) ? std::ceil(middle) : middle};
  }
  if (!automatic && !step.arguments.is("center", "mean")) return {step.arguments.number("center")};
  std::vector<double> means;
  for (const Statistics& channel : colourStatistics(step)) means.push_back(channel.mean);
  return means;
}

void build(StepContext& step) {
  std::vector<Line> lines;
  for (const double centre : centresOf(step)) lines.push_back({centre, step.arguments.number("factor"), centre});
  if (step.arguments.is("keep", "nothing")) return addColourOp(step, {}, lines);
  std::vector<Interval> limits;
  for (const Statistics& channel : colourStatistics(step)) limits.push_back({channel.minimum, channel.maximum});
  detail::addLimitedLines(step, lines, limits, step.input);
}

}  // namespace

StepType contrastStep() {
  return {.name = "contrast",
          .title = "Contrast",
          .family = "intensity",
          .help = "Spreads the values about a centre, or draws them towards it",
          .kinds = imageKinds(),
          .parameters = detail::withChannelDraws(
              {factorParameter("Above 1 spreads them"),
               {.name = "center",
                .help = "The value that stays; auto is mid-grey in a picture, else the mean",
                .initial = "auto",
                .choices = {"auto", "mean"},
                .adapt = valueSlider(0, 1)},
               choiceOf("keep", "With range, the values stay between their minimum and maximum", {"nothing", "range"},
                        true)}),
          .skippable = true,
          .telling = always({{"factor", "1.8"}}),
          .build = build};
}

}  // namespace diptych
