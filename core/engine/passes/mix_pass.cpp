#include "core/engine/passes/mix_pass.h"

#include "kernels/intensity/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {

Pass mixPass(const Description& input, std::vector<float> weights) {
  Pass pass{.description = input};
  pass.description.channels = static_cast<int>(weights.size()) / input.channels;
  pass.description.hasAlpha = false;
  pass.description.channelNames.clear();
  pass.run =
      eachImage([weights = std::move(weights)](Stream& stream, const kernels::View& from, const kernels::View& to) {
        kernels::forEachCell(stream, to.box, kernels::MixChannels{from, to, stream.send(weights)});
      });
  return pass;
}

Pass pickPass(const Description& input, const std::vector<int>& channels) {
  std::vector<float> weights(channels.size() * input.channels);
  for (std::size_t i = 0; i < channels.size(); ++i) weights[i * input.channels + channels[i]] = 1;
  Pass pass = mixPass(input, std::move(weights));
  if (std::ssize(input.channelNames) == input.channels) {
    for (const int channel : channels) pass.description.channelNames.push_back(input.channelNames[channel]);
  }
  pass.description.hasAlpha =
      input.hasAlpha && channels.back() == input.channels - 1 && (channels.size() == 2 || channels.size() == 4);
  return pass;
}

}  // namespace diptych
