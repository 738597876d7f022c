#include "core/io/terrain/tile_set.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/io/maps/grid_mapping.h"
#include "core/io/storage/file.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

/// Where the cells of a part lie on one axis of a tile, or of its overview.
std::vector<double> positionsIn(const Tile& tile, const Region& part, std::int64_t factor, int axis, bool between) {
  const double last = static_cast<double>(divideUp(tile.description.grid.size[axis], factor) - 1);
  std::vector<double> positions(part.size(axis));
  for (std::int64_t i = 0; i < part.size(axis); ++i) {
    const double inMosaic = (part.begin[axis] + i + 0.5) * factor - 0.5;
    const double inTile = inMosaic * tile.fromMosaic.axes[axis][axis] + tile.fromMosaic.origin[axis];
    const double position = std::clamp((inTile + 0.5) / factor - 0.5, 0.0, last);
    positions[i] = between ? position : std::round(position);
  }
  return positions;
}

/// Linear between the four nearest cells, or the nearest alone beside nodata.
template <class ValueAt>
double sample(ValueAt valueAt, double x, double y) {
  const double nearest = valueAt(std::round(x), std::round(y));
  if (x == std::floor(x) && y == std::floor(y)) return nearest;
  const auto along = [&](double row) {
    return std::lerp(valueAt(std::floor(x), row), valueAt(std::ceil(x), row), x - std::floor(x));
  };
  const double between = std::lerp(along(std::floor(y)), along(std::ceil(y)), y - std::floor(y));
  return std::isnan(between) ? nearest : between;
}

}  // namespace

TileSet::TileSet(std::vector<Tile> tiles, Description mosaic, OpenOptions options)
    : tiles_(std::move(tiles)), index_(tiles_), mosaic_(std::move(mosaic)), options_(std::move(options)) {}

std::shared_ptr<const Source> TileSet::sourceOf(std::size_t tile) const {
  const auto kept = [&]() -> std::shared_ptr<const Source> {
    const auto found = std::ranges::find(open_, tile, &OpenTile::tile);
    if (found == open_.end()) return nullptr;
    open_.splice(open_.begin(), open_, found);
    return found->source;
  };
  if (const std::scoped_lock lock(mutex_); auto source = kept()) return source;

  Description known = tiles_[tile].description;
  known.grid = tiles_[tile].foreignGrid.value_or(known.grid);
  const Dataset opened = openTile(tiles_[tile].file, options_);
  if (opened.description.whole() != known.whole() || opened.description.channels != known.channels ||
      opened.description.encoding.type != known.encoding.type)
    throw fileError(opened.name, "has changed.");

  const std::scoped_lock lock(mutex_);
  if (auto source = kept()) return source;
  const bool decoded = opened.source->access() == Access::whole;
  open_.push_front({tile, opened.source, decoded ? known.whole().cells() * known.cellBytes() : 0});
  // A tile may hold a file descriptor for each thread. Half of them are left to the layers and the outputs.
  constexpr std::size_t tilesAtACorner = 4;
  const std::size_t mostTiles = std::clamp<std::size_t>(sysconf(_SC_OPEN_MAX) / 2 / cpuThreads(), tilesAtACorner, 128);
  std::size_t bytes = 0;
  for (const OpenTile& each : open_) bytes += each.decodedBytes;
  while (open_.size() > mostTiles || (open_.size() > tilesAtACorner && bytes > fileBudget(options_.memoryBytes))) {
    bytes -= open_.back().decodedBytes;
    open_.pop_back();
  }
  return opened.source;
}

std::vector<Vec3> TileSet::foreignPositions(const Tile& tile, const Region& part) const {
  Region within;
  for (const int axis : {xAxis, yAxis})
    within = within.with(axis, part.begin[axis] - tile.cells.begin[axis], part.end[axis] - tile.cells.begin[axis]);
  std::vector<Vec3> positions = mappingBetween(mosaic_.cropped(tile.cells).grid, *tile.foreignGrid)->atCells(within);
  // Neighbours overlap by what the positions may be off, so that no cell falls between them.
  constexpr double reach = 0.51;
  for (Vec3& position : positions) {
    const Vec3 held{std::clamp(position.x, 0., tile.foreignGrid->size[0] - 1.),
                    std::clamp(position.y, 0., tile.foreignGrid->size[1] - 1.), 0};
    const bool inside = std::abs(held.x - position.x) < reach && std::abs(held.y - position.y) < reach;
    position = inside ? held : Vec3{NAN, NAN, 0};
  }
  return positions;
}

std::vector<bool> TileSet::coverage(std::size_t tile, const Region& part) const {
  std::vector<bool> covered;
  if (!tiles_[tile].foreignGrid) return covered;
  for (const Vec3 position : foreignPositions(tiles_[tile], part)) covered.push_back(!std::isnan(position.x));
  return covered;
}

void TileSet::read(std::size_t number, const Region& part, std::int64_t factor, std::byte* values,
                   const std::stop_token& stop) const {
  const Tile& tile = tiles_[number];
  std::shared_ptr<const Source> source = sourceOf(number);
  if (factor > 1) source = source->overview(factor);
  if (!source) throw fileError(tile.file.path, "has changed.");

  const Encoding &from = tile.description.encoding, &to = mosaic_.encoding;
  const bool between = tile.resampled && !isInteger(to.type) && !mosaic_.display.cyclic;
  const std::vector<double> columns = positionsIn(tile, part, factor, xAxis, between);
  const std::vector<double> rows = positionsIn(tile, part, factor, yAxis, between);
  const auto spanning = [](const Region& region, int axis, const std::vector<double>& positions) {
    const auto [low, high] = std::minmax(positions.front(), positions.back());
    return region.with(axis, std::llround(std::floor(low)), std::llround(std::ceil(high)) + 1);
  };
  Region needed = spanning(spanning({}, xAxis, columns), yAxis, rows);
  std::vector<Vec3> foreign;
  if (tile.foreignGrid) {
    foreign = foreignPositions(tile, part);
    Extent extent;
    for (Vec3& position : foreign) {
      if (!between) position = {std::round(position.x), std::round(position.y), 0};
      if (!std::isnan(position.x)) extent.add(position);
    }
    if (extent.empty()) extent.add({});
    needed = spanning(spanning({}, xAxis, {extent.low.x, extent.high.x}), yAxis, {extent.low.y, extent.high.y});
  }
  const bool sameValues = from.type == to.type && from.scale == to.scale && from.offset == to.offset &&
                          (!from.hasNodata || (to.hasNodata && from.nodata == to.nodata));
  const bool sameOrder = columns.front() <= columns.back() && rows.front() <= rows.back();
  if (sameValues && sameOrder && !tile.resampled && factor == 1) return source->read(needed, values, stop);

  const auto stored = std::make_unique_for_overwrite<std::byte[]>(needed.cells() * tile.description.cellBytes());
  source->read(needed, stored.get(), stop);
  const int channels = mosaic_.channels;
  const auto storedAt = withType(from.type, []<class T>(T) {
    return +[](const std::byte* all, std::int64_t i) -> double { return reinterpret_cast<const T*>(all)[i]; };
  });
  withType(to.type, [&]<class T>(T) {
    T* next = reinterpret_cast<T*>(values);
    auto nextForeign = foreign.begin();
    for (const double y : rows) {
      for (const double x : columns) {
        const Vec3 at = foreign.empty() ? Vec3{x, y, 0} : *nextForeign++;
        for (int channel = 0; channel < channels; ++channel) {
          const auto valueAt = [&](double column, double row) {
            const auto cell = static_cast<std::int64_t>((row - needed.begin[yAxis]) * needed.size(xAxis) + column -
                                                        needed.begin[xAxis]);
            const double value = storedAt(stored.get(), cell * channels + channel);
            return from.hasNodata && value == from.nodata ? NAN : sameValues ? value : value * from.scale + from.offset;
          };
          const double value = std::isnan(at.x) ? NAN : sample(valueAt, at.x, at.y);
          const double gap = to.hasNodata ? to.nodata : isInteger(to.type) ? 0 : NAN;
          *next++ = static_cast<T>(std::isnan(value) ? gap : value);
        }
      }
    }
  });
}

}  // namespace diptych::detail
