#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/data/key.h"
#include "core/engine/cache/claims.h"
#include "core/engine/passes/tile.h"

namespace diptych {

/// Brief tiles, such as those of a sweep over a file, get a small share of the cache and never crowd out the rest.
enum class Retention { brief, lasting };

/// The most recently used tiles that fit a number of bytes. Thread-safe.
class TileCache {
 public:
  TileCache(std::size_t capacityBytes, std::size_t briefBytes);

  std::size_t capacity(Retention retention) const { return retention == Retention::brief ? briefLimit_ : limit_; }

  /// Tiles that cover a region between them, one alone if possible; or none.
  std::vector<Tile> find(Key key, const Region& region);
  /// The tile of exactly this region, from the cache or else from `make`, which only one thread runs at a time.
  Tile obtain(Key key, const Region& region, Retention retention, const std::function<Tile()>& make);
  bool holdsExactly(Key key, const Region& region);
  void insert(Key key, const Tile& tile, Retention retention);
  void clear();
  /// How many tiles all searches have looked at.
  std::int64_t tilesExamined();

 private:
  using Name = std::pair<Key, Region>;
  struct Entry {
    Name name;
    Tile tile;
    Retention retention;
  };
  using Position = std::list<Entry>::iterator;

  std::vector<Position> startingNear(Key key, const Region& region);
  const Tile& use(Position entry);
  Position remove(Position entry, std::vector<Tile>& dropped);

  std::size_t limit_, briefLimit_;
  std::mutex mutex_;
  std::list<Entry> oldestFirst_;
  std::map<Name, Position> byName_;
  Claims<Name> making_;
  std::size_t bytes_ = 0, briefBytes_ = 0;
  std::map<Key, Index> largestSides_;  ///< Of the tiles of each key.
  std::int64_t examined_ = 0;
};

}  // namespace diptych
