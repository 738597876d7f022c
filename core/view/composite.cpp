#include "core/view/composite.h"

#include <algorithm>

#include "core/data/colour_map.h"
#include "core/data/microscopic.h"
#include "core/data/text.h"
#include "core/run/preview.h"
#include "kernels/display/colourise.h"

namespace diptych::detail {
namespace {

constexpr std::uint32_t black = 0xff000000, red = 0xff0000ff, green = 0xff00ff00, blue = 0xffff5020;
/// Green and magenta come first, since people who confuse red with green can tell them apart.
constexpr std::array<std::uint32_t, 8> usualColours{green, 0xffff00ff, 0xffffff00, 0xff00ffff,
                                                    red,   blue,       0xff0090ff, 0xffffffff};

bool stainsNuclei(const std::string& name) {
  return std::ranges::any_of(std::array{"dapi", "hoechst", "nucle"},
                             [&](const char* word) { return lowercase(name).find(word) != std::string::npos; });
}

}  // namespace

bool canBeComposite(const Description& data) {
  return data.kind != Kind::labels && !data.hasAlpha && data.channels > 1 && data.channels <= std::ssize(usualColours);
}

bool isComposite(const Description& data, int wantedChannel) {
  const bool isNamedPicture = data.kind == Kind::picture && !data.channelNames.empty();
  const bool isStained = isNamedPicture || (isMicroscopic(data.grid) && !isColour(data));
  return canBeComposite(data) && (wantedChannel == everyChannel || (wantedChannel == allColours && isStained));
}

std::string channelTitle(const Description& data, int channel) {
  if (!data.channelNames.empty() && !data.channelNames[channel].empty()) return data.channelNames[channel];
  return isColour(data) ? std::array{"red", "green", "blue", "opacity"}[channel] : "channel " + std::to_string(channel);
}

ChannelLook channelLookOf(const Description& data, const Look& look, int channel) {
  if (look.channels.contains(channel)) return look.channels.at(channel);
  if (data.channelNames.empty())
    return {isColour(data) ? std::array{red, green, 0xffff0000U}[channel] : usualColours[channel]};
  if (stainsNuclei(data.channelNames[channel])) return {blue};
  return {usualColours[channel -
                       std::count_if(data.channelNames.begin(), data.channelNames.begin() + channel, stainsNuclei)]};
}

std::string channelSubject(const std::string& subject, int channel) { return subject + "#" + std::to_string(channel); }

void colourComposite(const Patch& patch, const std::vector<ChannelLook>& channels, std::uint32_t* pixels) {
  const std::int64_t cells = std::ssize(patch.values) / patch.description.channels;
  std::fill_n(pixels, cells, 0);
  std::vector<std::uint32_t> light(cells);
  for (int c = 0; c < std::ssize(channels); ++c) {
    const Interval range = channels[c].range.value_or(Interval{0, 1});
    ColourTable ramp;
    for (std::size_t level = 0; level < ramp.size(); ++level)
      ramp[level] = blend(black, channels[c].shown ? channels[c].colour : black, level / 255.0);
    colourise(
        patch.values.data(), cells,
        {patch.description.channels, c, ramp.data(), static_cast<float>(range.low), static_cast<float>(range.high)},
        light.data());
    auto* sum = reinterpret_cast<std::uint8_t*>(pixels);
    std::transform(sum, sum + cells * 4, reinterpret_cast<const std::uint8_t*>(light.data()), sum,
                   [](int a, int b) { return static_cast<std::uint8_t>(std::min(a + b, 255)); });
  }
}

}  // namespace diptych::detail
