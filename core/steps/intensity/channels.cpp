#include "core/engine/passes/mix_pass.h"
#include "core/steps/declare.h"

namespace diptych {
namespace {

std::vector<int> pickedBy(const StepContext& step) {
  if (step.arguments.isGiven("to")) refuse("give to or pick, not both.");
  const std::vector<double>& numbers = step.arguments.numbers("pick");
  for (const double channel : numbers) {
    if (channel < step.input.channels) continue;
    refuse("there is no channel " + toText(channel) + "; they run from 0 to " + toText(step.input.channels - 1) + ".");
  }
  return {numbers.begin(), numbers.end()};
}

void build(StepContext& step) {
  const Description& input = step.input;
  if (step.arguments.has("pick"))
    return step.chain.append(detail::exactPickPass(*step.chain.image(), input, pickedBy(step)));

  const int colours = input.colourChannels(), wanted = step.arguments.is("to", "rgb") ? 3 : 1;
  if (colours != 1 && colours != 3)
    refuse(toText(colours) + " channels are neither grey nor RGB; choose some with pick=.");
  if (input.channels == wanted) return;
  if (colours == 1) return step.chain.append(pickPass(input, std::vector<int>(wanted, 0)));
  if (wanted == 3) return step.chain.append(pickPass(input, {0, 1, 2}));
  std::vector<float> luma{0.299F, 0.587F, 0.114F};
  luma.resize(input.channels);
  step.chain.append(mixPass(input, luma));
}

}  // namespace

StepType channelsStep() {
  return {.name = "channels",
          .title = "Channels",
          .family = "intensity",
          .help = "Converts to RGB or grey, dropping alpha, or picks channels",
          .kinds = imageKinds(),
          .parameters = {choiceOf("to", "What the result has", {"rgb", "gray"}),
                         {.name = "pick",
                          .type = ParameterType::integers,
                          .help = "Instead: the channels to keep, in order, counted from 0",
                          .limits = {0, 65535},
                          .advanced = true}},
          .telling = always({{"to", "gray"}}),
          .build = build};
}

}  // namespace diptych
