#include "core/view/label_picture.h"

#include <algorithm>
#include <cmath>

#include "core/data/label_colours.h"
#include "core/data/thin_lines.h"
#include "core/run/preview.h"
#include "core/view/camera.h"
#include "core/view/label_pixels.h"

namespace diptych::detail {
namespace {

constexpr std::uint32_t colourBits = 0xffffff;

/// Draws each cell as a block of pixels, which are opaque along the sides where another label begins.
void outline(Picture& picture, const std::vector<float>& labels, std::uint32_t fillOpacity, const Camera& camera) {
  constexpr double linePixels = 1.5, largestBlock = 24;
  const auto blockFor = [&](Vec3 side, int cells) {
    return static_cast<int>(std::clamp(length(side) / cells / length(camera.right) / linePixels, 1.0, largestBlock));
  };
  const std::int64_t width = picture.width, height = picture.height;
  const int across = blockFor(picture.row, picture.width), down = blockFor(picture.column, picture.height);
  auto pixels = std::make_unique<std::uint32_t[]>(width * across * height * down);
  for (std::int64_t cell = 0; cell < width * height; ++cell) {
    const std::uint32_t colour = picture.pixels[cell];
    if (colour <= colourBits) continue;
    const std::int64_t x = cell % width, y = cell / width;
    const auto ends = [&](bool exists, std::int64_t step) { return exists && labels[cell + step] != labels[cell]; };
    const bool left = ends(x > 0, -1), right = ends(x + 1 < width, 1);
    const bool top = ends(y > 0, -width), bottom = ends(y + 1 < height, width);
    for (int row = 0; row < down; ++row) {
      std::uint32_t* block = &pixels[((y * down + row) * width + x) * across];
      const bool isEdge = (top && row == 0) || (bottom && row == down - 1);
      std::fill_n(block, across, isEdge ? colour : (colour & colourBits) | fillOpacity << 24);
      if (left) block[0] = colour;
      if (right) block[across - 1] = colour;
    }
  }
  picture.width *= across;
  picture.height *= down;
  picture.pixels = std::move(pixels);
}

}  // namespace

std::uint32_t colourOfLabel(const Description& labels, const LabelLook& look, std::int64_t label) {
  const ColourTable table = labelColoursOf(labels);
  return look.colours.contains(label) ? look.colours.at(label)
                                      : table[static_cast<std::size_t>(label - 1) % table.size()];
}

Picture toLabelPicture(const Patch& slice, int channel, const LabelLook& look, const Camera& camera) {
  Picture picture = toPicture(slice, {.method = Colouring::Method::labels, .channel = channel}, camera.normal());
  if (look == LabelLook{} || slice.values.empty()) return picture;
  applyLook(slice, channel, look, picture.pixels.get());
  if (look.style == LabelLook::Style::fills || holdsThinLines(slice.full)) return picture;
  const int channels = slice.description.channels;
  std::vector<float> labels(slice.values.size() / channels);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = slice.values[i * channels + std::max(channel, 0)];
  constexpr std::uint32_t tint = 64;
  outline(picture, labels, look.style == LabelLook::Style::both ? tint : 0, camera);
  return picture;
}

}  // namespace diptych::detail
