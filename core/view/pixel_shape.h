#pragma once

#include <cmath>

#include "core/data/grid.h"

namespace diptych::detail {

/// How much wider than high a resize has made a picture's cells in its world. A file holds them square, and so they are
/// shown. What rounding the size does is passed over.
inline double stretchOfPixels(const Grid& grid) {
  constexpr double rounding = 0.02;
  if (grid.space != Space::pixels || grid.size[2] > 1) return 1;
  const auto& axes = grid.indexToWorld.axes;
  const double stretch = std::hypot(axes[0].x, axes[1].x) / std::hypot(axes[0].y, axes[1].y);
  return std::abs(stretch - 1) > rounding ? stretch : 1;
}

}  // namespace diptych::detail
