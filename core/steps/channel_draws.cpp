#include "core/steps/channel_draws.h"

#include <algorithm>

#include "core/engine/passes/mix_pass.h"

namespace diptych::detail {

void buildStep(const StepType& type, StepContext& step, const Random& random, std::int64_t coarseness) {
  const Step& asked = step.arguments.step();
  const bool apart = asked.values.contains(drawParameter) && step.arguments.is(drawParameter, "channel");
  if (!apart && asked.values.contains(channelProbabilityParameter)) refuse("p-channel needs draw=channel.");
  if (!apart) return type.build(step);

  const auto buildOn = [&](Chain& chain, int channel) {
    const Random own = random.named("channel " + std::to_string(channel));
    if (own.named("changed").uniform() >= step.arguments.number(channelProbabilityParameter)) return;
    const Arguments arguments(type, asked, chain.description(), own, coarseness);
    StepOutcome outcome;
    StepContext context(chain, arguments, own, outcome);
    chain.dependOn(arguments.key());
    type.build(context);
    for (const Message& warning : outcome.warnings.messages()) {
      if (std::ranges::count(step.outcome.warnings, warning.text()) == 0) step.outcome.warnings.add(warning);
    }
  };
  // The record keeps the ranges, which its seed draws from again.
  Step recorded = asked;
  recorded.values.erase("p");
  step.recordAs({recorded});
  step.random();
  if (step.input.channels == 1) return buildOn(step.chain, 0);

  const PassPtr all = step.chain.image();
  std::vector<PassPtr> channels;
  for (int channel = 0; channel < step.input.channels; ++channel) {
    Chain one = step.chain.startedFrom(channelOf(all, channel));
    if (channel < step.input.colourChannels()) buildOn(one, channel);
    channels.push_back(one.image());
  }
  step.chain.continueFrom(joinedChannels(step.chain.key().with("each channel"), std::move(channels), step.input));
}

}  // namespace diptych::detail
