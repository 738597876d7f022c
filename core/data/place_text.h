#pragma once

#include <algorithm>
#include <cmath>

#include "core/data/grid.h"
#include "core/data/text.h"

namespace diptych::detail {

/// With no more decimals than tell tenths of a cell apart.
inline std::string coordinateText(const Grid& grid, double coordinate) {
  const double decimals = std::ceil(-std::log10(std::min(grid.spacing().x, grid.spacing().y) / 10));
  const double scale = std::pow(10, std::max(decimals, 0.));
  return toText(std::round(coordinate * scale) / scale + 0, 15);
}

inline std::string placeText(const Grid& grid, Vec3 world) {
  return coordinateText(grid, world.x) + "," + coordinateText(grid, world.y);
}

}  // namespace diptych::detail
