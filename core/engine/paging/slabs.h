#pragma once

#include <algorithm>

#include "core/engine/passes/tile.h"

namespace diptych::detail {

/// Calls `visit` with parts of a region in memory order, each of whole rows and about a million cells.
template <class Visit>
void forEachSlab(const Region& whole, const Visit& visit) {
  constexpr std::int64_t cellsPerSlab = 1 << 20;
  const std::int64_t rows = std::max<std::int64_t>(cellsPerSlab / whole.size(xAxis), 1);
  const std::int64_t slices = std::max<std::int64_t>(rows / whole.size(yAxis), 1);
  forEachImage(whole, [&](std::int64_t wavelength, std::int64_t frame) {
    const Region image = whole.with(wavelengthAxis, wavelength, wavelength + 1).with(frameAxis, frame, frame + 1);
    for (std::int64_t z = whole.begin[zAxis]; z < whole.end[zAxis]; z += slices) {
      for (std::int64_t y = whole.begin[yAxis]; y < whole.end[yAxis]; y += rows)
        visit(intersection(image, image.with(zAxis, z, z + slices).with(yAxis, y, y + rows)));
    }
  });
}

}  // namespace diptych::detail
