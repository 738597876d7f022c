#include <algorithm>
#include <set>

#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/terrain/mosaic.h"
#include "core/io/terrain/raster_names.h"
#include "core/io/terrain/raster_reader.h"
#include "core/io/terrain/tile.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// False for an archive or a GeoPackage of other things, and for an archive that has been unpacked beside itself.
bool addsRasters(const fs::path& container, const std::set<fs::path>& names) {
  try {
    return std::ranges::any_of(rastersIn(container), [&](const RasterFile& raster) {
      const fs::path unpacked = raster.path == container ? container.stem() : raster.path.filename();
      return !raster.isPacked() || !names.contains(unpacked);
    });
  } catch (const Error&) {
    return true;  // Opening it will say what is wrong.
  }
}

std::vector<fs::path> tilesAtTopOf(const fs::path& folder) {
  const std::vector<fs::path> files = filesIn(folder);
  std::set<fs::path> names;
  for (const fs::path& file : files) names.insert(file.filename());
  std::vector<fs::path> tiles = rastersAmong(files);
  std::ranges::copy_if(files, std::back_inserter(tiles),
                       [](const fs::path& file) { return extensionOf(file) == ".zip"; });
  std::erase_if(tiles, [&](const fs::path& file) { return !addsRasters(file, names); });
  std::ranges::sort(tiles);
  return tiles;
}

void addTilesBelow(const fs::path& folder, std::vector<fs::path>& tiles) {
  for (const fs::path& inner : foldersIn(folder)) {
    const std::vector<fs::path> found = tilesAtTopOf(inner);
    tiles.insert(tiles.end(), found.begin(), found.end());
    if (found.empty() && !fs::is_symlink(inner)) addTilesBelow(inner, tiles);
  }
}

bool isPlainPicture(const fs::path& file) {
  try {
    return openTile(rastersIn(file).front(), {}).description.grid.space != Space::ground;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool isContainerOfOtherThings(const fs::path& file) {
  return (extensionOf(file) == ".zip" || extensionOf(file) == ".gpkg") && !addsRasters(file, {});
}

bool isArcInfoGrid(const fs::path& folder) { return fs::exists(folder / "hdr.adf") || fs::exists(folder / "HDR.ADF"); }

std::vector<fs::path> tilesIn(const fs::path& folder) {
  std::vector<fs::path> tiles = tilesAtTopOf(folder);
  if (!tiles.empty()) return tiles;
  addTilesBelow(folder, tiles);
  // The subfolders of a scan may hold pictures of it.
  if (std::ranges::all_of(tiles, isPlainPicture)) tiles.clear();
  return tiles;
}

}  // namespace diptych::detail
