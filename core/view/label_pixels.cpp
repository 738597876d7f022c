#include "core/view/label_pixels.h"

#include <algorithm>
#include <cmath>

#include "core/run/preview.h"

namespace diptych::detail {

void applyLook(const Patch& labels, int channel, const LabelLook& look, std::uint32_t* pixels) {
  if (!look.solo && look.hidden.empty() && look.colours.empty()) return;
  const int channels = labels.description.channels;
  const auto labelAt = [&](std::size_t cell) { return labels.values[cell * channels + std::max(channel, 0)]; };
  for (std::size_t cell = 0; cell < labels.values.size() / channels; ++cell) {
    if (pixels[cell] >> 24 == 0) continue;
    if (cell > 0 && labelAt(cell) == labelAt(cell - 1)) {
      pixels[cell] = pixels[cell - 1];
    } else if (const std::int64_t label = std::llround(labelAt(cell)); !look.shows(label)) {
      pixels[cell] = 0;
    } else if (look.colours.contains(label)) {
      pixels[cell] = look.colours.at(label);
    }
  }
}

std::vector<std::uint32_t> labelPixels(const Patch& labels, int channel, const LabelLook& look) {
  std::vector<std::uint32_t> pixels(labels.values.size() / labels.description.channels);
  colourCells(labels, {.method = Colouring::Method::labels, .channel = channel}, pixels.data());
  applyLook(labels, channel, look, pixels.data());
  return pixels;
}

std::vector<std::uint32_t> labelPixels(const Description& data, std::vector<float> labels, const LabelLook& look) {
  return labelPixels(Patch{.values = std::move(labels), .full = data}, 0, look);
}

}  // namespace diptych::detail
