#pragma once

#include <string>

#include "core/data/grid.h"

// The CRS that a map is to be put into.
namespace diptych::detail {

struct CrsChoice {
  Crs crs;
  std::string definition;  ///< With a code in place of "utm".
  bool hasHeights = false;
  bool isFarFromItsArea = false;  ///< The map's centre lies well outside what the CRS is meant for.
};

/// Takes what `parseCrs` does, or "utm" for the zone of the map's centre on WGS 84. Throws a usage error for a CRS that
/// holds no map.
CrsChoice chooseCrs(const std::string& definition, const Grid& map);

}  // namespace diptych::detail
