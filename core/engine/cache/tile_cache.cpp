#include "core/engine/cache/tile_cache.h"

#include <algorithm>

namespace diptych {
namespace {

// Tiny tiles, such as those under a cursor, are charged for their bookkeeping too, which bounds their number.
std::size_t chargeFor(const Tile& tile) { return std::max<std::size_t>(tile.bytes(), 16 << 10); }

std::vector<Region> without(const std::vector<Region>& regions, const Region& hole) {
  std::vector<Region> rest;
  for (Region region : regions) {
    const Region common = intersection(region, hole);
    if (common.empty()) {
      rest.push_back(region);
      continue;
    }
    for (int axis = 0; axis < axisCount; ++axis) {
      for (const Region& side : {region.with(axis, region.begin[axis], common.begin[axis]),
                                 region.with(axis, common.end[axis], region.end[axis])}) {
        if (!side.empty()) rest.push_back(side);
      }
      region = region.with(axis, common.begin[axis], common.end[axis]);
    }
  }
  return rest;
}

}  // namespace

TileCache::TileCache(std::size_t capacityBytes, std::size_t briefBytes)
    : limit_(capacityBytes), briefLimit_(std::min(briefBytes, capacityBytes)) {}

const Tile& TileCache::use(Position entry) {
  oldestFirst_.splice(oldestFirst_.end(), oldestFirst_, entry);
  return entry->tile;
}

TileCache::Position TileCache::remove(Position entry, std::vector<Tile>& dropped) {
  bytes_ -= chargeFor(entry->tile);
  if (entry->retention == Retention::brief) briefBytes_ -= chargeFor(entry->tile);
  dropped.push_back(std::move(entry->tile));
  byName_.erase(entry->name);
  const Key key = entry->name.first;
  if (const auto other = byName_.lower_bound({key, {}}); other == byName_.end() || other->first.first != key)
    largestSides_.erase(key);
  return oldestFirst_.erase(entry);
}

/// Names are sorted by their first cells, so the search leaps over each run that is too far away on some axis.
std::vector<TileCache::Position> TileCache::startingNear(Key key, const Region& region) {
  std::vector<Position> near;
  const auto sides = largestSides_.find(key);
  if (sides == largestSides_.end()) return near;
  Index lowest;
  for (int axis = 0; axis < axisCount; ++axis) lowest[axis] = region.begin[axis] - sides->second[axis] + 1;
  for (auto at = byName_.lower_bound({key, {lowest, {}}}); at != byName_.end() && at->first.first == key;) {
    ++examined_;
    Index start = at->first.second.begin;
    int axis = 0;
    while (axis < axisCount && start[axis] >= lowest[axis] && start[axis] < region.end[axis]) ++axis;
    if (axis == axisCount) {
      near.push_back(at++->second);
      continue;
    }
    if (start[axis] >= lowest[axis]) {
      if (axis == 0) break;
      ++start[axis - 1];
    }
    std::copy(lowest.begin() + axis, lowest.end(), start.begin() + axis);
    at = byName_.lower_bound({key, {start, {}}});
  }
  return near;
}

std::int64_t TileCache::tilesExamined() {
  const std::scoped_lock lock(mutex_);
  return examined_;
}

std::vector<Tile> TileCache::find(Key key, const Region& region) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<std::int64_t, Position>> overlapping;
  for (const auto entry : startingNear(key, region)) {
    const std::int64_t common = intersection(entry->tile.region, region).cells();
    if (common == region.cells()) return {use(entry).within(region)};
    if (common > 0) overlapping.emplace_back(common, entry);
  }

  std::ranges::sort(overlapping, [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Region> missing{region};
  std::vector<Position> useful;
  for (const auto& [cells, entry] : overlapping) {
    std::vector<Region> rest = without(missing, entry->tile.region);
    if (rest != missing) useful.push_back(entry);
    missing = std::move(rest);
  }
  std::vector<Tile> tiles;
  if (!missing.empty()) return tiles;
  tiles.reserve(useful.size());
  for (const auto entry : useful) tiles.push_back(use(entry));
  return tiles;
}

bool TileCache::holdsExactly(Key key, const Region& region) {
  const std::scoped_lock lock(mutex_);
  return byName_.contains({key, region});
}

Tile TileCache::obtain(Key key, const Region& region, Retention retention, const std::function<Tile()>& make) {
  const Name name{key, region};
  const std::shared_ptr<void> claim = making_.hold(name);
  if (const std::scoped_lock lock(mutex_); byName_.contains(name)) return use(byName_[name]);
  Tile tile = make();
  insert(key, tile, retention);
  return tile;
}

void TileCache::insert(Key key, const Tile& tile, Retention retention) {
  const std::size_t charge = chargeFor(tile);
  if (charge > capacity(retention)) return;
  std::vector<Tile> dropped;  // Freed once the lock is gone.
  const std::scoped_lock lock(mutex_);
  const Name name{key, tile.region};
  if (byName_.contains(name)) return;
  byName_[name] = oldestFirst_.insert(oldestFirst_.end(), {name, tile, retention});
  Index& sides = largestSides_[key];
  for (int axis = 0; axis < axisCount; ++axis) sides[axis] = std::max(sides[axis], tile.region.size(axis));
  bytes_ += charge;
  if (retention == Retention::brief) briefBytes_ += charge;
  for (auto entry = oldestFirst_.begin(); bytes_ > limit_ || briefBytes_ > briefLimit_;) {
    // In a small cache the brief share is all of it, and lasting tiles still keep half.
    const bool lastingMustGo = bytes_ > limit_ && bytes_ - briefBytes_ > limit_ / 2;
    entry = lastingMustGo || entry->retention == Retention::brief ? remove(entry, dropped) : std::next(entry);
  }
}

void TileCache::clear() {
  std::vector<Tile> dropped;
  const std::scoped_lock lock(mutex_);
  while (!oldestFirst_.empty()) remove(oldestFirst_.begin(), dropped);
}

}  // namespace diptych
