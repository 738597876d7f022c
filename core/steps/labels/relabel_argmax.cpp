#include "core/steps/labels/labels.h"
#include "core/steps/neighbourhood.h"
#include "kernels/labels/strips.h"

namespace diptych {
namespace {

void buildRelabel(StepContext& step) {
  if (!step.arguments.has("map")) refuse("it needs map=, pairs of an old and a new label such as 1:2,3:0.");
  step.chain.continueFrom(detail::relabelled(step.chain.image(), detail::labelMapOf(step, "map", false),
                                             step.arguments.is("others", "keep"), true));
}

void buildArgmax(StepContext& step) {
  using kernels::detail::LargestChannel;
  detail::hideClearColours(step);
  const int channels = step.input.colourChannels();
  Description output = detail::labelsFor(step.input, channels - 1);
  for (int c = 0; c < std::ssize(output.channelNames); ++c) {
    if (!output.channelNames[c].empty()) output.labelNames[c].name = output.channelNames[c];
  }
  output.channels = 1;
  output.channelNames.clear();
  step.chain.append(detail::labelPass(output, [=](Stream& stream, const kernels::View& from, const kernels::View& to) {
    if (from.codec.isWide() && !from.codec.isScaled)
      return forEachStrip(stream, to.box, LargestChannel<double>{from, to, channels});
    forEachStrip(stream, to.box, LargestChannel<float>{from, to, channels});
  }));
}

}  // namespace

StepType relabelStep() {
  return {.name = "relabel",
          .title = "Relabel",
          .family = "labels",
          .help = "Gives labels other numbers, to merge or remove classes",
          .kinds = {Kind::labels},
          .parameters = {{.name = "map",
                          .type = ParameterType::text,
                          .help = "Pairs of an old and a new label, such as 1:2,3:0"},
                         choiceOf("others", "What becomes of the labels that are not listed", {"keep", "0"})},
          .skippable = true,
          .telling = always({{"map", "1:2"}}),
          .build = buildRelabel};
}

StepType argmaxStep() {
  return {.name = "argmax",
          .title = "Largest channel",
          .family = "labels",
          .help = "The number of the channel with the largest value, from 0, as labels",
          .kinds = imageKinds(),
          .objection = [](const Description& input) -> std::string {
            return input.colourChannels() > 1 ? "" : "it takes several channels; for one, use threshold.";
          },
          .build = buildArgmax};
}

}  // namespace diptych
