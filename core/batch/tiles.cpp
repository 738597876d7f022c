#include "core/batch/tiles.h"

#include <algorithm>

#include "core/io/terrain/mosaic.h"

namespace diptych {

Footprint footprintOf(const std::string& name, const Grid& grid) {
  // Half a cell too large all round, so that rasters which touch overlap despite rounding.
  const Vec3 first = grid.indexToWorld({-1, -1, 0});
  const Vec3 last = grid.indexToWorld({1.0 * grid.size[0], 1.0 * grid.size[1], 0});
  return {name,
          {std::min(first.x, last.x), std::max(first.x, last.x)},
          {std::min(first.y, last.y), std::max(first.y, last.y)}};
}

std::optional<std::pair<std::string, std::string>> findNeighbours(std::vector<Footprint> footprints) {
  const auto place = [](const Footprint& of) {
    return std::tuple(of.east.low, of.north.low, of.east.high, of.north.high);
  };
  std::ranges::sort(footprints, {}, place);
  // Rasters of the same ground are versions of each other, and have no seam between them.
  footprints.erase(std::ranges::unique(footprints, {}, place).begin(), footprints.end());
  for (auto one = footprints.begin(); one != footprints.end(); ++one) {
    for (auto other = one + 1; other != footprints.end() && other->east.low < one->east.high; ++other) {
      if (other->north.low < one->north.high && one->north.low < other->north.high) return {{one->name, other->name}};
    }
  }
  return std::nullopt;
}

Region regionOfTile(const Grid& tile, const Description& mosaic) { return detail::cellsWithin(tile, mosaic.grid); }

}  // namespace diptych
