#pragma once

#include "core/data/description.h"

namespace diptych::detail {

/// The unit of heights that state none: the CRS's, or metres if that is geographic or absent.
inline double assumedMetresPerHeight(const Grid& grid) { return grid.crs.geographic ? 1 : grid.crs.unit; }

inline double metresPerHeight(const Description& heights) {
  return heights.metresPerValue.value_or(assumedMetresPerHeight(heights.grid));
}

}  // namespace diptych::detail
