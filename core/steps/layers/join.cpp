#include <algorithm>

#include "core/engine/passes/mix_pass.h"
#include "core/steps/declare.h"

namespace diptych {
namespace {

/// What is said of all the channels is only what holds for each.
void addChannels(Description& joined, const Description& added, bool mayLackValues) {
  if (!joined.channelNames.empty() || !added.channelNames.empty()) {
    joined.channelNames.resize(joined.channels);
    std::ranges::copy(added.channelNames, std::back_inserter(joined.channelNames));
    joined.channelNames.resize(joined.channels + added.channels);
  }
  if (added.labelNames != joined.labelNames) joined.labelNames.clear();
  joined.channels += added.channels;
  if (joined.kind == Kind::labels && (added.kind != Kind::labels || mayLackValues)) {
    joined.kind = joined.grid.space == Space::pixels   ? Kind::picture
                  : joined.grid.space == Space::ground ? Kind::elevation
                                                       : Kind::volume;
  }
  if (withoutScale(added.encoding) != joined.encoding || (mayLackValues && !joined.encoding.hasNodata)) {
    const bool wide = kernels::Codec(joined.encoding).isWide() || kernels::Codec(added.encoding).isWide();
    joined.encoding = {.type = wide ? ValueType::float64 : ValueType::float32};
    if (joined.kind == Kind::elevation)
      joined.encoding = {joined.encoding.type, true, spareNodata(joined.encoding.type)};
  }
  if (added.quantity != joined.quantity) joined.quantity.clear();
  if (added.unit != joined.unit) joined.unit.clear();
  if (added.metresPerValue != joined.metresPerValue) joined.metresPerValue.reset();
  if (added.display != joined.display) joined.display = {};
}

void build(StepContext& step) {
  std::vector<PassPtr> inputs{step.chain.image()};
  Description output = step.input;
  output.hasAlpha = false;
  for (const std::string& given : split(withOf(step), ",")) {
    const std::string name = trimmed(given);
    const PassPtr& layer = inputs.emplace_back(step.layer(name));
    addChannels(output, layer->description, !step.covers(name));
  }
  step.combine(*detail::joinedChannels({}, std::move(inputs), output));
}

}  // namespace

StepType joinStep() {
  return {.name = "join",
          .title = "Join",
          .family = "layers",
          .help = "Adds layers as further channels",
          .kinds = movableKinds(),
          .parameters = {withParameter("The layers, in order and separated by commas", ParameterType::layers)},
          .build = build};
}

}  // namespace diptych
