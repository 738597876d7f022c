#include "core/io/terrain/tile_checks.h"

#include <ogr_spatialref.h>

#include <cmath>
#include <set>

#include "core/data/height_unit.h"
#include "core/io/crs.h"
#include "core/io/maps/crs_transform.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

/// With their heights, unlike `isSameCrs`.
bool isWhollySame(const Crs& a, const Crs& b) {
  const OGRSpatialReference first(a.wkt.c_str());
  const OGRSpatialReference second(b.wkt.c_str());
  return isSameCrs(a, b) && (first.IsSame(&second) || (!first.IsVertical() && !second.IsVertical()));
}

/// Reprojection moves cells, and leaves heights as they are.
bool canBeReprojected(const Crs& a, const Crs& b) {
  if (!needsReprojecting(a, b)) return false;
  const OGRSpatialReference first(a.wkt.c_str());
  const OGRSpatialReference second(b.wkt.c_str());
  return first.IsVertical() ? first.IsSameVertCS(&second) != 0 : !second.IsVertical();
}

std::string nameOf(const Tile& tile) { return "'" + tile.file.path.filename().string() + "'"; }

/// True if the upper tile has a value wherever the lower has one, and they are not copies of each other.
bool hides(const TileSet& set, std::size_t upper, std::size_t lower) {
  const Description& mosaic = set.mosaic();
  Region cells = set.tiles()[lower].cells;
  // A slope may lack its border.
  if (cells.size(xAxis) > 2 && cells.size(yAxis) > 2) cells = cells.grown(-1, -1, 0);
  const std::int64_t rows = std::max<std::int64_t>((1 << 20) / cells.size(xAxis), 1);
  const double nodata = mosaic.encoding.hasNodata ? mosaic.encoding.nodata : NAN;
  return withType(mosaic.encoding.type, [&]<class T>(T) {
    bool differ = false;
    for (std::int64_t y = cells.begin[yAxis]; y < cells.end[yAxis]; y += rows) {
      const Region strip = cells.with(yAxis, y, std::min(y + rows, cells.end[yAxis]));
      std::vector<T> above(strip.cells() * mosaic.channels), below(above.size());
      set.read(upper, strip, 1, reinterpret_cast<std::byte*>(above.data()), {});
      set.read(lower, strip, 1, reinterpret_cast<std::byte*>(below.data()), {});
      const auto isValid = [&](const std::vector<T>& values, std::size_t i) {
        const bool clear = mosaic.hasAlpha && values[i - i % mosaic.channels + mosaic.channels - 1] == 0;
        return !std::isnan(values[i]) && values[i] != nodata && !clear;
      };
      for (std::size_t i = 0; i < above.size(); ++i) {
        if (!isValid(below, i)) continue;
        if (!isValid(above, i)) return false;
        differ |= above[i] != below[i];
      }
    }
    return differ;
  });
}

}  // namespace

void requireOneCrs(std::vector<Tile>& tiles, const std::string& usersCrs, Warnings& warnings) {
  const Crs first = tiles.front().description.grid.crs;
  const Crs shared = usersCrs.empty() ? first : parseCrs(usersCrs);
  std::set<std::string> compared{first.wkt};
  for (Tile& tile : tiles) {
    if (usersCrs.empty() && canBeReprojected(tile.description.grid.crs, first)) continue;
    const Crs own = std::exchange(tile.description.grid.crs, shared);
    if (!compared.insert(own.wkt).second) continue;
    const std::string cause = "has another CRS than " + nameOf(tiles.front());
    if (usersCrs.empty() && !isWhollySame(own, first))
      throw misfitError(tile, cause,
                        {"Convert it, or pass --crs if they only spell it differently.", Remedy::Setting::crs});
    if (!own.wkt.empty() && !first.wkt.empty() && !isSameCrs(own, first))
      warnings.add({tile.file.path, cause + "; its coordinates are taken as they are."});
  }
}

void requireNoneHidden(const TileSet& set) {
  const std::vector<Tile>& tiles = set.tiles();
  for (std::size_t lower = 0; lower < tiles.size(); ++lower) {
    for (const std::size_t upper : set.index().around(tiles[lower].cells)) {
      if (upper > lower && tiles[upper].cells.contains(tiles[lower].cells) && hides(set, upper, lower))
        throw misfitError(tiles[upper], "hides the whole of " + nameOf(tiles[lower]), {"Move one of them elsewhere."});
    }
  }
}

void requireOneQuantity(const std::vector<Tile>& tiles) {
  const Description& first = tiles.front().description;
  for (const Tile& tile : tiles) {
    const Description& own = tile.description;
    const bool heights = own.kind == Kind::elevation && own.holdsHeights();
    const bool sameUnit =
        heights ? std::abs(metresPerHeight(own) / metresPerHeight(first) - 1) < 1e-5 : own.unit == first.unit;
    if (own.quantity != first.quantity || !sameUnit)
      throw misfitError(tile, "holds another quantity or unit than " + nameOf(tiles.front()));
  }
}

}  // namespace diptych::detail
