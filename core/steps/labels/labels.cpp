#include "core/steps/labels/labels.h"

#include <algorithm>

#include "core/data/intent.h"
#include "core/engine/passes/mix_pass.h"
#include "kernels/labels/strips.h"

namespace diptych::detail {
namespace {

/// The type that holds its own labels and the new ones, without taking one of them for nodata.
Encoding encodingFor(Encoding encoding, const LabelMap& map) {
  const auto holds = [&](const Encoding& candidate) {
    const auto [low, high] = rangeOf(candidate.type);
    return low <= rangeOf(encoding.type).low && high >= rangeOf(encoding.type).high &&
           std::ranges::all_of(map, [&, low = low, high = high](const auto& pair) {
             const auto label = static_cast<double>(pair.second);
             return label >= low && label <= high && (label == 0 || !candidate.hasNodata || label != candidate.nodata);
           });
  };
  if (holds(encoding)) return encoding;
  for (const ValueType type : {ValueType::uint16, ValueType::int16, ValueType::uint32, ValueType::int32}) {
    const Interval range = rangeOf(type);
    const Encoding wider{type, encoding.hasNodata, !encoding.hasNodata ? 0 : range.low < 0 ? range.low : range.high};
    if (bytesOf(type) > bytesOf(encoding.type) && holds(wider)) return wider;
  }
  refuse("no integer type holds both labels of " + toText(encoding.type) + " and the new ones.");
}

}  // namespace

Description labelsFor(Description data, double highest) {
  const bool hasNodata = data.kind == Kind::labels ? data.encoding.hasNodata : data.grid.space == Space::ground;
  const ValueType type = highest < UINT8_MAX    ? ValueType::uint8
                         : highest < UINT16_MAX ? ValueType::uint16
                                                : ValueType::uint32;
  data.encoding = {type, hasNodata, hasNodata ? rangeOf(type).high : 0};
  data.kind = Kind::labels;
  data.channels = data.colourChannels();
  if (!data.channelNames.empty()) data.channelNames.resize(data.channels);
  data.hasAlpha = data.labelsByFile = false;
  data.quantity = data.unit = "";
  data.metresPerValue.reset();
  data.display = {};
  data.labelNames.clear();
  data.metadata.erase(intentKey);
  return data;
}

Pass labelPass(const Description& output, ImageKernel kernel) {
  return {.description = output, .encoding = output.encoding, .run = eachImage(std::move(kernel))};
}

void addForEachChannel(StepContext& step, const Description& output, const ChannelWork& make) {
  const PassPtr labels = step.chain.image();
  const Key key = step.chain.key();
  if (output.channels == 1) return step.chain.continueFrom(make(key.with("labels"), rounded(labels), output));
  Description one = output;
  one.channels = 1;
  one.channelNames.clear();
  std::vector<PassPtr> channels(output.channels);
  for (int c = 0; c < output.channels; ++c)
    channels[c] = make(key.with("channel", c), rounded(channelOf(labels, c)), one);
  step.chain.continueFrom(joinedChannels(key.with("joined"), std::move(channels), output));
}

LabelMap labelMapOf(const StepContext& step, const std::string& parameter, bool bothWays) {
  LabelMap map;
  for (const std::string& pair : split(step.arguments.text(parameter), ",")) {
    std::vector<std::int64_t> labels;
    const std::vector<std::string> parts = split(pair, ":");
    for (const std::string& part : parts) {
      const double number = toNumber(trimmed(part)).value_or(NAN);
      if (number == std::round(number) && number >= INT32_MIN && number <= UINT32_MAX)
        labels.push_back(std::llround(number));
    }
    if (parts.size() != 2 || labels.size() != 2)
      refuse(join({parameter, " must be pairs of labels such as 1:2,3:4, not '", pair, "'."}, ""));
    for (int from = 0; from < (bothWays ? 2 : 1); ++from) {
      if (map.emplace(labels[from], labels[1 - from]).first->second != labels[1 - from])
        refuse(parameter + " gives the label " + std::to_string(labels[from]) + " two new ones.");
    }
  }
  return map;
}

PassPtr relabelled(const PassPtr& labels, const LabelMap& map, bool keepsOthers, bool movesNames) {
  using kernels::detail::Relabel;
  Description output = labels->description;
  output.encoding = encodingFor(output.encoding, map);
  if (movesNames) {
    output.labelNames.clear();
    for (const auto& [label, name] : labels->description.labelNames) {
      const std::int64_t moved = map.contains(label) ? map.at(label) : keepsOthers ? label : 0;
      if (moved == 0 && label != 0) continue;
      if (const auto [merged, isFirst] = output.labelNames.emplace(moved, name); !isFirst)
        merged->second.name += ", " + name.name;
    }
  }
  Key key = labels->key.with("relabelled", keepsOthers, movesNames);
  std::vector<Relabel::Pair> pairs;
  for (const auto& [from, to] : map) {
    pairs.push_back({static_cast<double>(from), static_cast<double>(to)});
    key = key.with(from, to);
  }
  return withInput(labels, key,
                   labelPass(output, [=](Stream& stream, const kernels::View& from, const kernels::View& to) {
                     forEachStrip(stream, to.box,
                                  Relabel{from, to, stream.send(pairs), static_cast<int>(pairs.size()), keepsOthers});
                   }));
}

}  // namespace diptych::detail
