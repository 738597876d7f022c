#pragma once

#include <map>

#include "core/io/open.h"
#include "core/io/terrain/packed_files.h"
#include "kernels/runtime/error.h"

// The tiles of a mosaic, and where they lie in it.
namespace diptych::detail {

struct Tile {
  RasterFile file;
  Description description;
  std::int64_t leastCheapFactor = 0;  ///< From which it has overviews; 0 if it has none.
  Region cells;                       ///< Of the mosaic.
  Affine fromMosaic;                  ///< The mosaic's indices to the tile's.
  bool resampled = false;             ///< Its cells are larger than the mosaic's, or in another CRS.
  /// Of a tile in another CRS. Its description then has the cells around it in the mosaic's.
  std::optional<Grid> foreignGrid;
};

/// With the user's band, colours and nodata applied, which tiles need before they are laid over each other.
Dataset openTile(const RasterFile& file, const OpenOptions& options);

/// An error that says why a tile is no part of the mosaic.
Error misfitError(const Tile& tile, const std::string& cause,
                  const Remedy& remedy = {"Move it elsewhere, or convert it."});

/// Gives each tile in another CRS than the first a place in that one.
void placeForeignTiles(std::vector<Tile>& tiles, Warnings& warnings);

/// Gives each tile its cells on the grid that it returns: north up, with the finest cells of any.
Grid layOut(std::vector<Tile>& tiles, Warnings& warnings);

/// Finds the tiles at a place without looking at the others.
class TileIndex {
 public:
  explicit TileIndex(const std::vector<Tile>& tiles);
  /// In order; some of them may only be near.
  std::vector<std::size_t> around(const Region& cells) const;

 private:
  std::int64_t width_ = 1, height_ = 1;
  std::multimap<std::pair<std::int64_t, std::int64_t>, std::size_t> byRowAndColumn_;
};

}  // namespace diptych::detail
