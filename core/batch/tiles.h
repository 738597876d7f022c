#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/data/description.h"

namespace diptych {

/// The ground that a raster covers.
struct Footprint {
  std::string name;
  Interval east, north;
};

Footprint footprintOf(const std::string& name, const Grid& grid);

/// The names of two rasters that lie side by side, if any do.
std::optional<std::pair<std::string, std::string>> findNeighbours(std::vector<Footprint> footprints);

/// The cells of a mosaic that one of its tiles covers.
Region regionOfTile(const Grid& tile, const Description& mosaic);

}  // namespace diptych
