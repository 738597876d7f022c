#include <algorithm>
#include <numeric>

#include "core/data/label_colours.h"
#include "core/engine/passes/mix_pass.h"
#include "core/engine/passes/surveys.h"
#include "core/steps/intensity/intensity.h"
#include "core/steps/labels/labels.h"
#include "core/steps/neighbourhood.h"
#include "kernels/labels/strips.h"

namespace diptych {
namespace {

using kernels::detail::Bins;
using kernels::detail::Classify;

void addClasses(StepContext& step, const Description& output, const std::vector<double>& levels, int breaks) {
  if (step.input.encoding.hasNodata && !output.encoding.hasNodata)
    step.warn("nodata becomes the background, which later steps may fill or measure to.");
  step.chain.append(detail::labelPass(output, [=](Stream& stream, const kernels::View& from, const kernels::View& to) {
    if (from.codec.isWide() && !from.codec.isScaled)
      return forEachStrip(stream, to.box, Classify<double>{from, to, stream.send(levels), breaks});
    forEachStrip(stream, to.box, Classify<float>{from, to, stream.send(levels), breaks});
  }));
}

/// The bin after which a cut leaves the most variance between the two sides (Otsu, 1979).
std::size_t bestCut(const std::vector<double>& counts) {
  double total = 0, totalSum = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    total += counts[bin];
    totalSum += counts[bin] * bin;
  }
  std::size_t best = 0;
  double below = 0, sum = 0, most = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    below += counts[bin];
    sum += counts[bin] * bin;
    const double variance = below * (total - below) * std::pow(sum / below - (totalSum - sum) / (total - below), 2);
    if (variance > most) std::tie(most, best) = std::pair{variance, bin};
  }
  return best;
}

/// As scikit-image finds it: the middle of one of 256 bins, or of one for each value if they are that few and whole.
Finding findOtsu(StepContext& step, const PassPtr& values) {
  std::vector<Statistics> channels = step.statistics(values);
  channels.resize(values->description.colourChannels());
  const Statistics all = pooled(channels);
  Finding found{.value = all.maximum, .unit = step.input.unit, .scoreName = "cells"};
  if (!(all.maximum > all.minimum)) {
    step.warn(all.count == 0 ? "there are no values to find Otsu's threshold in."
                             : "all values are " + toText(all.maximum, 7) + ", so Otsu's method has nothing to part.");
    return found;
  }
  Bins bins{all.minimum, all.maximum};
  const double first = std::rint(all.minimum), last = std::rint(all.maximum);
  if (isInteger(step.input.encoding.type) && last - first < bins.count && first < last)
    bins = {first - 0.5, last + 0.5, static_cast<int>(last - first) + 1};
  const std::vector<std::int64_t> counts = detail::valueCountsOf(step.chain, values, bins);
  found.scores.assign(counts.begin(), counts.end());
  for (int bin = 0; bin < bins.count; ++bin)
    found.tried.push_back(bins.low + (bin + 0.5) * ((bins.high - bins.low) / bins.count));
  found.value = found.tried[bestCut(found.scores)];
  return found;
}

void buildThreshold(StepContext& step) {
  detail::hideClearColours(step);
  const Arguments& given = step.arguments;
  const int channels = step.input.colourChannels();
  const bool together = channels == 1 || detail::hasColours(step.input);
  const auto isOtsu = [&](const std::string& name) {
    return given.is(name, "otsu") || (name == "low" && !given.has("low") && !given.has("high"));
  };
  const auto isMeasured = [&](const std::string& name) { return isOtsu(name) || given.text(name).ends_with('%'); };
  const auto levelOf = [&](const std::string& name, int channel, double open) {
    if (!isMeasured(name)) return given.has(name) ? given.number(name) : open;
    const PassPtr values = together ? step.chain.image() : detail::channelOf(step.chain.image(), channel);
    if (!isOtsu(name)) return step.percentile(values, given.number(name));
    Finding found = findOtsu(step, values);
    // A step's card looks for the first channel's under the parameter's own name.
    found.parameter = channel == 0 ? name : name + " of channel " + toText(channel);
    if (step.measures() && std::isfinite(found.value)) {
      step.outcome.findings.push_back(found);
      if (together) step.recordValue(name, toText(found.value));
    }
    return found.value;
  };

  if (step.input.frames * step.input.wavelengths > 1 && (isOtsu("low") || isOtsu("high")))
    step.warn("Otsu's level is one for the whole series, so objects that fade may fall below it.");

  std::vector<double> levels;
  double low = 0, high = 0;
  for (int channel = 0; channel < channels; ++channel) {
    if (channel == 0 || !together) {
      low = levelOf("low", channel, -INFINITY);
      high = levelOf("high", channel, INFINITY);
    }
    if (low > high && (step.measures() || !(isMeasured("low") || isMeasured("high"))))
      refuse("low (" + toText(low, 6) + ") is above high (" + toText(high, 6) + ").");
    levels.insert(levels.end(), {low, high});
  }
  addClasses(step, detail::labelsFor(step.input, 1), levels, 0);
}

void buildClassify(StepContext& step) {
  detail::hideClearColours(step);
  const std::vector<double>& breaks = step.arguments.numbers("breaks");
  if (std::ranges::adjacent_find(breaks, std::greater_equal{}) != breaks.end()) refuse("the breaks must rise.");
  const int count = static_cast<int>(breaks.size());
  Description output = detail::labelsFor(step.input, count + 1);
  const std::string& unit = step.input.unit;
  const auto text = [&](int index) {
    return toText(breaks[index], 9) + (unit.empty() || unit == "°" || unit == "%" ? "" : " ") + unit;
  };
  output.labelNames[1].name = "below " + text(0);
  for (int k = 1; k < count; ++k) output.labelNames[k + 1].name = toText(breaks[k - 1], 9) + " to " + text(k);
  output.labelNames[count + 1].name = text(count - 1) + " and above";
  // The classes have an order, and so have their colours: from pale to dark.
  constexpr double palest = 245, darkest = 70;
  for (auto& [label, name] : output.labelNames) {
    const auto level = static_cast<std::size_t>(std::lerp(palest, darkest, (label - 1.) / count));
    name.colour = detail::bytesOfColour(findColourMap("magma").table[level]);
  }
  addClasses(step, output, breaks, count);
}

Parameter limitParameter(std::string name, std::string help) {
  return {.name = std::move(name),
          .help = std::move(help),
          .choices = {"otsu"},
          .takesPercent = true,
          .role = Role::searchable,
          .adapt = valueSlider(0, 1)};
}

Values tellingBreaks(const Description& input) {
  if (input.quantity == "slope" && input.unit == "°") return {{"breaks", "30,35,40,45"}};
  const auto [low, high] = usualRange(input);
  std::vector<double> breaks;
  for (const double share : {0.25, 0.5, 0.75})
    breaks.push_back(toNumber(toText(std::lerp(low, high, share), 4)).value_or(0));
  return {{"breaks", toText(breaks)}};
}

}  // namespace

StepType thresholdStep() {
  return {.name = "threshold",
          .title = "Threshold",
          .family = "labels",
          .help = "Segments: the label 1 where low < value <= high, and 0 elsewhere",
          .kinds = imageKinds(),
          .parameters = {limitParameter("low",
                                        "A value, a percentile such as 90%, or otsu, which it is if neither is given"),
                         limitParameter("high", "Likewise; by default there is no upper limit")},
          .build = buildThreshold};
}

StepType classifyStep() {
  return {.name = "classify",
          .title = "Classify",
          .family = "labels",
          .help = "Labels from 1 for the ranges between some breaks, named after them",
          .kinds = imageKinds(),
          .parameters = {{.name = "breaks",
                          .type = ParameterType::numbers,
                          .help = "Rising values; one that lies on a break goes to the class above",
                          .adapt = valueSlider(0, 1)}},
          .telling = tellingBreaks,
          .build = buildClassify};
}

}  // namespace diptych
