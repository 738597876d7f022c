#pragma once

#include <list>
#include <mutex>

#include "core/io/terrain/tile.h"

namespace diptych::detail {

/// Reads tiles as parts of their mosaic, and keeps the latest few open. Thread-safe.
class TileSet {
 public:
  TileSet(std::vector<Tile> tiles, Description mosaic, OpenOptions options);

  const std::vector<Tile>& tiles() const { return tiles_; }
  const TileIndex& index() const { return index_; }
  const Description& mosaic() const { return mosaic_; }

  /// Fills a dense array in the mosaic's encoding. `part` is within the tile, on the grid coarsened by `factor`.
  void read(std::size_t tile, const Region& part, std::int64_t factor, std::byte* values,
            const std::stop_token& stop) const;
  /// Which cells of such a part lie in a tile in another CRS. Empty for any other tile, which covers them all.
  std::vector<bool> coverage(std::size_t tile, const Region& part) const;

 private:
  struct OpenTile {
    std::size_t tile;
    std::shared_ptr<const Source> source;
    std::size_t decodedBytes;
  };

  std::shared_ptr<const Source> sourceOf(std::size_t tile) const;
  /// Where the cells of a part lie in a tile in another CRS; NaN outside it.
  std::vector<Vec3> foreignPositions(const Tile& tile, const Region& part) const;

  std::vector<Tile> tiles_;
  TileIndex index_;
  Description mosaic_;
  OpenOptions options_;
  mutable std::mutex mutex_;
  mutable std::list<OpenTile> open_;  ///< The latest first.
};

/// Later tiles lie over earlier ones, except where they have no value.
std::shared_ptr<const Source> mosaicSource(std::shared_ptr<const TileSet> tiles);

}  // namespace diptych::detail
