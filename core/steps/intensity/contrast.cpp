#include "core/steps/intensity/intensity.h"

namespace diptych {
namespace {

std::vector<double> centresOf(const StepContext& step) {
  const bool automatic = step.arguments.is("center", "auto");
  if (automatic && step.input.kind == Kind::picture) {
    const Interval range = fullRange(step.input.encoding.type);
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
  addColourOp(step, {}, lines);
}

}  // namespace

StepType contrastStep() {
  return {.name = "contrast",
          .title = "Contrast",
          .family = "intensity",
          .help = "Spreads the values about a centre, or draws them towards it",
          .kinds = imageKinds(),
          .parameters = {factorParameter("Above 1 spreads them"),
                         {.name = "center",
                          .help = "The value that stays; auto is mid-grey in a picture, else the mean",
                          .initial = "auto",
                          .choices = {"auto", "mean"},
                          .adapt = valueSlider(0, 1)}},
          .skippable = true,
          .telling = always({{"factor", "1.8"}}),
          .build = build};
}

}  // namespace diptych
