#include "core/view/label_pixels.h"

#include <algorithm>

#include "core/run/preview.h"

namespace diptych::detail {

std::vector<std::uint32_t> labelPixels(const Patch& labels, int channel, const LabelLook& look) {
  const int channels = labels.description.channels;
  std::vector<std::uint32_t> pixels(labels.values.size() / channels);
  colourCells(labels, {.method = Colouring::Method::labels, .channel = channel}, pixels.data());
  if (!look.solo && look.hidden.empty() && look.colours.empty()) return pixels;
  for (std::size_t cell = 0; cell < pixels.size(); ++cell) {
    if (pixels[cell] == 0) continue;
    const auto label = static_cast<std::int64_t>(labels.values[cell * channels + std::max(channel, 0)]);
    if (const auto own = look.colours.find(label); own != look.colours.end()) pixels[cell] = own->second;
    if (!look.shows(label)) pixels[cell] = 0;
  }
  return pixels;
}

std::vector<std::uint32_t> labelPixels(const Description& data, std::vector<float> labels, const LabelLook& look) {
  return labelPixels(Patch{.values = std::move(labels), .full = data}, 0, look);
}

}  // namespace diptych::detail
