#include "core/steps/channel_draws.h"

#include <algorithm>

#include "core/data/microscopic.h"
#include "core/engine/passes/mix_pass.h"
#include "core/steps/declare.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

namespace {

/// Empty unless a length on a micrograph is so long that it was probably meant in micrometres.
std::string doubtOfLengths(const StepType& type, const StepContext& step) {
  constexpr double mostCells = 1000;
  if (!isMicroscopic(step.input.grid)) return "";
  const double longest = std::min(extentOf(step.input), mostCells * finestCellLength(step.input));
  for (const Parameter& parameter : parametersFor(type, step.input)) {
    const std::string& name = parameter.name;
    if (parameter.unit != "mm" || !step.arguments.isGiven(name) || !toNumber(step.arguments.text(name))) continue;
    const double length = step.arguments.number(name);
    if (length <= longest || step.arguments.step().values.contains("unit")) continue;
    return name + " is in millimetres, so " + toText(length) + " is " +
           toText(std::round(length / finestCellLength(step.input))) + " cells. For micrometres, give " +
           toText(length / micronsPerMillimetre, 9) + ".";
  }
  return "";
}

void buildMindingUnits(const StepType& type, StepContext& step) {
  const std::string doubt = doubtOfLengths(type, step);
  if (doubt.empty()) return type.build(step);
  step.warn(doubt);
  try {
    type.build(step);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::usage) throw;
    refuse(error.message().cause + " " + doubt);
  }
}

}  // namespace

void buildStep(const StepType& type, StepContext& step, const Random& random, std::int64_t coarseness) {
  const Step& asked = step.arguments.step();
  const bool apart = asked.values.contains(drawParameter) && step.arguments.is(drawParameter, "channel");
  if (!apart && asked.values.contains(channelProbabilityParameter)) refuse("p-channel needs draw=channel.");
  if (!apart) return buildMindingUnits(type, step);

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
