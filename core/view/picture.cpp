#include "core/view/picture.h"

#include <algorithm>

#include "core/data/colour_map.h"
#include "core/data/label_colours.h"
#include "core/data/logarithmic.h"
#include "core/run/preview.h"
#include "core/view/camera.h"
#include "core/view/composite.h"
#include "kernels/display/colourise.h"
#include "kernels/display/logarithms.h"

namespace diptych {
namespace {

/// The axis on which a slice is one cell thick. A slice of a single row has two, and the viewer's direction decides.
int thinAxis(const Grid& grid, Vec3 normal) {
  const int facing = axisAlong(grid, normal);
  return grid.size[facing] == 1 ? facing : flatAxis(grid);
}

}  // namespace

void colourCells(const Patch& patch, const Colouring& colouring, std::uint32_t* pixels) {
  const int channels = patch.description.channels;
  const std::int64_t cells = std::ssize(patch.values) / channels;
  if (colouring.method == Colouring::Method::labels && channels == 1) {
    return colouriseLabels(patch.values.data(), cells, detail::labelColoursOf(patch.full).data(), pixels);
  }
  if (colouring.method == Colouring::Method::labels) {
    std::vector<float> labels(cells);
    for (std::int64_t i = 0; i < cells; ++i) labels[i] = patch.values[i * channels + std::max(colouring.channel, 0)];
    return colouriseLabels(labels.data(), cells, detail::labelColoursOf(patch.full).data(), pixels);
  }
  if (colouring.method == Colouring::Method::composite)
    return detail::colourComposite(patch, colouring.channels, pixels);
  const bool mapped = colouring.method != Colouring::Method::colours;
  auto low = static_cast<float>(colouring.range.low), high = static_cast<float>(colouring.range.high);
  std::unique_ptr<float[]> logarithms;
  if (detail::isLogarithmic(patch.full, colouring.range)) {
    logarithms = std::make_unique_for_overwrite<float[]>(cells);
    kernels::detail::takeLogarithms(patch.values.data(), cells, logarithms.get());
    for (float* end : {&low, &high}) *end = kernels::detail::shownLogarithm(*end);
  }
  colourise(logarithms ? logarithms.get() : patch.values.data(), cells,
            {.channels = channels,
             .channel = std::max(colouring.channel, 0),
             .table = mapped ? findColourMap(colouring.colourMap).table.data() : nullptr,
             .low = low,
             .high = high,
             .opaque = colouring.channel == channels - 1 ? 0 : fullOpacity(patch.full)},
            pixels);
}

Picture toPicture(const Patch& slice, const Colouring& colouring, Vec3 normal) {
  if (slice.values.empty()) return {};
  const Grid& grid = slice.description.grid;
  const int thin = thinAxis(grid, normal);
  const int across = thin == 0 ? 1 : 0, down = thin == 2 ? 1 : 2;
  const std::int64_t cells = grid.size[across] * grid.size[down];
  Vec3 corner{-0.5, -0.5, -0.5};
  corner[thin] = 0;
  Picture picture{.width = static_cast<int>(grid.size[across]),
                  .height = static_cast<int>(grid.size[down]),
                  .pixels = std::make_unique_for_overwrite<std::uint32_t[]>(cells),
                  .corner = grid.indexToWorld(corner),
                  .row = grid.indexToWorld.axes[across] * grid.size[across],
                  .column = grid.indexToWorld.axes[down] * grid.size[down]};
  colourCells(slice, colouring, picture.pixels.get());
  return picture;
}

void cutCheckerboard(Picture& picture, int side) {
  for (std::int64_t y = 0; y < picture.height; ++y) {
    std::uint32_t* row = &picture.pixels[y * picture.width];
    for (int x = y / side % 2 * side; x < picture.width; x += 2 * side) {
      std::for_each(row + x, row + std::min(x + side, picture.width), [](std::uint32_t& pixel) { pixel &= 0xffffffU; });
    }
  }
}

}  // namespace diptych
