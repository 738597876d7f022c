#include "core/steps/intensity/intensity.h"

#include <algorithm>

#include "core/steps/channel_draws.h"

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
  return detail::hasColours(step.input) ? std::vector{pooled(channels)} : channels;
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

bool detail::hasColours(const Description& input) {
  return input.kind == Kind::picture && input.colourChannels() == 3 && input.channelNames.empty();
}

void detail::addLimitedLines(StepContext& step, const std::vector<Line>& lines, std::vector<Interval> limits,
                             const Description& output) {
  if (limits.size() == 1)
    return addPointOp(step, {.low = static_cast<float>(limits[0].low), .high = static_cast<float>(limits[0].high)},
                      lines, output);
  const auto opFor = [lines, limits = std::move(limits)](int channel) -> kernels::PointOp {
    if (channel >= std::ssize(limits)) return {.channels = 0};
    const Line& line = lines[lines.size() == 1 ? 0 : channel];
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return {.pivot = {narrow(line.pivot)},
            .factor = {narrow(line.factor)},
            .shift = {narrow(line.shift)},
            .low = narrow(limits[channel].low),
            .high = narrow(limits[channel].high)};
  };
  step.chain.continueFrom(
      fusedPass(step.chain.key().with("each channel"), step.chain.image(), output,
                {.sampler = {.interpolation = Interpolation::nearest}, .ops = {opFor}, .apart = true}));
}

std::vector<Parameter> detail::withChannelDraws(std::vector<Parameter> parameters) {
  parameters.push_back(
      choiceOf(drawParameter, "Whether ranges are drawn once, or for each channel anew", {"shared", "channel"}, true));
  parameters.push_back({.name = channelProbabilityParameter,
                        .help = "With draw=channel: the probability that a channel is changed",
                        .initial = "1",
                        .limits = {0, 1},
                        .advanced = true});
  return parameters;
}

}  // namespace diptych
