#include "core/engine/passes/mix_pass.h"

#include <algorithm>

#include "core/engine/passes/combining_pass.h"
#include "kernels/intensity/cells.h"
#include "kernels/layers/cells.h"
#include "kernels/reduce/wide.h"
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

bool detail::holdsWideValues(const Pass& pass) {
  return kernels::Codec(pass.encoding).isWide() && !pass.encoding.isScaled();
}

Pass detail::exactPickPass(const Pass& values, const Description& input, const std::vector<int>& channels) {
  Pass pass = pickPass(input, channels);
  if (!holdsWideValues(values)) return pass;
  pass.encoding = values.encoding;
  pass.run = eachImage([channels](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::forEachCell(stream, to.box, kernels::detail::PickChannels{from, to, stream.send(channels)});
  });
  return pass;
}

PassPtr detail::channelOf(const PassPtr& values, int channel) {
  return withInput(values, values->key.with("channel", channel),
                   exactPickPass(*values, values->description, {channel}));
}

PassPtr detail::joinedChannels(Key key, std::vector<PassPtr> parts, const Description& output) {
  Pass pass = combiningPass(std::move(parts), output,
                            [](Stream& stream, std::span<const kernels::View> views, const kernels::View& to) {
                              int first = 0;
                              for (const kernels::View& from : views) {
                                kernels::forEachCell(stream, to.box, kernels::detail::CopyChannels{from, to, first});
                                first += from.channels;
                              }
                            });
  pass.key = key;
  const bool anyWide = std::ranges::any_of(pass.inputs, [](const PassPtr& part) { return holdsWideValues(*part); });
  if (anyWide || output.kind == Kind::labels) pass.encoding = losslessEncoding(pass.description);
  pass.effortPerCell = 6. * pass.description.channels;
  return std::make_shared<Pass>(std::move(pass));
}

}  // namespace diptych
