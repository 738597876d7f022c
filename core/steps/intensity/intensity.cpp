#include "core/steps/intensity/intensity.h"

#include <algorithm>

namespace diptych {

void addPointOp(StepContext& step, kernels::PointOp op, std::vector<Line> lines, const Description& output) {
  const int colours = step.input.colourChannels();
  step.chain.adjust(
      [op, lines = std::move(lines), colours](int firstChannel) {
        kernels::PointOp some = op;
        some.channels = std::clamp(colours - firstChannel, 0, 4);
        some.factor = {};  // Noise is added to every channel, in this proportion.
        for (int c = 0; c < some.channels; ++c) {
          const Line& line = lines[lines.size() == 1 ? 0 : firstChannel + c];
          some.pivot[c] = line.pivot;
          some.factor[c] = line.factor;
          some.shift[c] = line.shift;
        }
        return some;
      },
      output);
}

void addColourOp(StepContext& step, kernels::PointOp op, std::vector<Line> lines) {
  if (const ValueType type = step.input.encoding.type; step.input.kind == Kind::picture && isInteger(type)) {
    op.low = rangeOf(type).low;
    op.high = rangeOf(type).high;
  }
  addPointOp(step, op, std::move(lines), step.input);
}

Interval fullRange(ValueType type) { return isInteger(type) ? rangeOf(type) : Interval{0, 1}; }

std::vector<Statistics> colourStatistics(const StepContext& step) {
  std::vector<Statistics> channels = step.chain.statistics();
  channels.resize(step.input.colourChannels());
  return step.input.kind == Kind::picture ? std::vector{pooled(channels)} : channels;
}

Parameter factorParameter(std::string help) {
  return {.name = "factor", .help = std::move(help), .initial = "1", .slider = {0, 3}};
}

Adapt valueSlider(double lowShare, double highShare) {
  return [=](Parameter& parameter, const Description& input) {
    const auto [low, high] = usualRange(input);
    parameter.unit = input.unit;
    parameter.slider =
        highShare == 1 ? Interval{low, high} : Interval{tidy(lowShare * (high - low)), tidy(highShare * (high - low))};
  };
}

}  // namespace diptych
