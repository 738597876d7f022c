#include "core/io/terrain/tile_set.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>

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

  const Description& known = tiles_[tile].description;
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
  const Region needed = spanning(spanning({}, xAxis, columns), yAxis, rows);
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
    for (const double y : rows) {
      for (const double x : columns) {
        for (int channel = 0; channel < channels; ++channel) {
          const auto valueAt = [&](double column, double row) {
            const auto cell = static_cast<std::int64_t>((row - needed.begin[yAxis]) * needed.size(xAxis) + column -
                                                        needed.begin[xAxis]);
            const double value = storedAt(stored.get(), cell * channels + channel);
            return from.hasNodata && value == from.nodata ? NAN : sameValues ? value : value * from.scale + from.offset;
          };
          const double value = sample(valueAt, x, y);
          *next++ = static_cast<T>(std::isnan(value) && to.hasNodata ? to.nodata : value);
        }
      }
    }
  });
}

}  // namespace diptych::detail
