#include "core/io/terrain/mosaic.h"

#include <algorithm>
#include <set>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/terrain/heights.h"
#include "core/io/terrain/raster_reader.h"
#include "core/io/terrain/tile_checks.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace fs = std::filesystem;
using detail::Tile;
namespace {

constexpr std::size_t mostTilesListed = 500, mostWarnings = 5;

/// What opening a file as a tile has shown.
struct Survey {
  Tile tile;
  std::vector<fs::path> files;
  Warnings warnings;
  std::optional<Error> failure;
};

void survey(Survey& found, const OpenOptions& options, bool lookForNodata) {
  constexpr std::int64_t largestFactor = 1 << 12;
  try {
    Dataset opened = detail::openTile(found.tile.file, options);
    if (opened.description.grid.space != Space::ground) throw misfitError(found.tile, "is not georeferenced");
    if (lookForNodata && opened.description.kind == Kind::elevation) detail::warnOfUndeclaredNodata(opened);
    for (std::int64_t factor = largestFactor; factor > 1 && opened.source->overview(factor); factor /= 2)
      found.tile.leastCheapFactor = factor;
    found.tile.description = std::move(opened.description);
    found.files = std::move(opened.files);
    found.warnings = std::move(opened.warnings);
  } catch (const Error& error) {
    found.failure = error;
  }
}

/// Adds their files and warnings to the mosaic's.
std::vector<Tile> surveyTiles(const std::vector<fs::path>& paths, const OpenOptions& options, Dataset& mosaic) {
  std::vector<Survey> all;
  for (const fs::path& path : paths) {
    for (detail::RasterFile& file : detail::rastersIn(path)) all.push_back({.tile = {.file = std::move(file)}});
  }
  if (all.empty()) throw fileError(mosaic.name, "holds no raster.");
  const std::int64_t everySoMany = divideUp(std::ssize(all), 4);
  parallelFor(std::ssize(all), 8, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) survey(all[i], options, !options.nodata && i % everySoMany == 0);
  });

  std::set<std::string> extensions;
  for (const Survey& each : all) {
    if (!each.failure) extensions.insert(extensionOf(each.tile.file.path));
  }
  std::vector<Tile> tiles;
  std::size_t warned = 0;
  for (Survey& each : all) {
    // A file of another sort than the tiles, such as the points that they were made from, need not stop the rest.
    if (each.failure && (extensions.empty() || extensions.contains(extensionOf(each.tile.file.path))))
      throw *each.failure;
    if (each.failure) {
      mosaic.warnings.add({.cause = std::string(each.failure->what()) + " It is left out."});
      continue;
    }
    if (!each.warnings.empty() && ++warned <= mostWarnings) mosaic.warnings.append(each.warnings);
    mosaic.files.insert(mosaic.files.end(), each.files.begin(), each.files.end());
    tiles.push_back(std::move(each.tile));
  }
  if (warned > mostWarnings)
    mosaic.warnings.add({mosaic.name, "has " + std::to_string(warned - mostWarnings) + " more tiles with warnings."});
  return tiles;
}

/// That of the tiles if they share one, with a value for the gaps that no height has. Otherwise floats.
Encoding encodingOf(const std::vector<Tile>& tiles, bool labels) {
  Encoding shared = tiles.front().description.encoding;
  const auto differs = [&](const Tile& tile) {
    return tile.description.encoding != shared ||
           (tile.resampled && tile.description.kind == Kind::elevation && !labels);
  };
  if (std::ranges::any_of(tiles, differs)) {
    const auto isWide = [&](const Tile& tile) {
      const Description& own = tile.description;
      return own.encoding.type == ValueType::float64 || (labels && bytesOf(own.encoding.type) == 4);
    };
    return {.type = std::ranges::any_of(tiles, isWide) ? ValueType::float64 : ValueType::float32, .hasNodata = labels};
  }
  if (!shared.hasNodata && isInteger(shared.type) && shared.type != ValueType::uint8 && !labels) {
    const Interval range = rangeOf(shared.type);
    shared.hasNodata = true;
    shared.nodata = range.low < 0 ? range.low : range.high;
  }
  return shared;
}

std::string namesOf(const std::vector<Tile>& tiles, const fs::path& folder) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(tiles.size(), mostTilesListed); ++i) {
    const std::string within = tiles[i].file.path.lexically_relative(folder);
    names.push_back(within.empty() || within.starts_with('.') ? tiles[i].file.path.filename().string() : within);
  }
  return join(names, ", ") +
         (tiles.size() > names.size() ? " and " + std::to_string(tiles.size() - names.size()) + " more" : "");
}

}  // namespace

Dataset mosaicOf(const std::vector<fs::path>& paths, const std::string& name, const OpenOptions& options) {
  Dataset mosaic{.name = name, .files = {name}};
  std::vector<Tile> tiles = surveyTiles(paths, options, mosaic);
  requireOneCrs(tiles, options.crs, mosaic.warnings);
  Description& description = mosaic.description;
  std::map<std::int64_t, LabelName> labelNames;
  for (Tile& tile : tiles) {
    Description& own = tile.description;
    if (own.channels != tiles.front().description.channels)
      throw misfitError(tile, "has another number of bands than the first tile");
    if (own.kind == Kind::elevation) detail::settleHeightUnit(own, !options.crs.empty());
    labelNames.merge(own.labelNames);
  }
  placeForeignTiles(tiles, mosaic.warnings);
  description = tiles.front().description;
  description.grid = layOut(tiles, mosaic.warnings);
  description.encoding = encodingOf(tiles, options.kind.value_or(description.kind) == Kind::labels);
  description.labelNames = std::move(labelNames);
  description.metadata[detail::tilesKey] = namesOf(tiles, name);
  checkDescription(description, name);

  const auto set = std::make_shared<const detail::TileSet>(std::move(tiles), description, options);
  requireNoneHidden(*set);
  requireOneQuantity(set->tiles());
  mosaic.source = mosaicSource(set);
  return mosaic;
}

}  // namespace diptych
