#include "core/io/terrain/mosaic.h"

#include <cpl_string.h>
#include <gdal_utils.h>
#include <ogr_spatialref.h>

#include <algorithm>

#include "core/data/text.h"
#include "core/io/formats.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/terrain/gdal_raster.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

bool isSameCrs(const Crs& a, const Crs& b) {
  if (a.wkt == b.wkt) return true;
  const OGRSpatialReference first(a.wkt.c_str());
  const OGRSpatialReference second(b.wkt.c_str());
  return !a.wkt.empty() && !b.wkt.empty() && first.IsSame(&second);
}

bool isOnLattice(const Grid& tile, const Grid& lattice) {
  const Affine toLattice = lattice.indexToWorld.inverse() * tile.indexToWorld;
  const Vec3 start{std::round(toLattice.origin.x), std::round(toLattice.origin.y), 0};
  const Vec3 far = tile.centreIndex() * 2 + Vec3{1, 1, 0};
  return length(toLattice.origin - start) < 0.01 && length(toLattice(far) - start - far) < 0.01;
}

/// GDAL would resample, convert or skip such a tile without a word.
std::string misfitOf(const Description& tile, const Description& first) {
  const auto& axes = tile.grid.indexToWorld.axes;
  if (tile.grid.space != Space::ground) return "is not georeferenced";
  if (axes[0].y != 0 || axes[1].x != 0 || axes[1].y > 0) return "does not have north at the top";
  if (!isSameCrs(tile.grid.crs, first.grid.crs)) return "has another CRS than the first tile";
  if (!isOnLattice(tile.grid, first.grid)) return "has cells off the first tile's lattice";
  const auto values = [](const Description& of) {
    return std::tuple(of.channels, of.encoding.type, of.encoding.scale, of.encoding.offset, of.metresPerValue);
  };
  return values(tile) == values(first) ? "" : "has another type, unit, scale or number of bands than the first tile";
}

/// What fills the gaps between tiles of heights: their own nodata, or else a value that no height has.
std::string gapValue(const Encoding& encoding) {
  if (encoding.hasNodata) return toText(encoding.nodata);
  const Interval range = rangeOf(encoding.type);
  return !isInteger(encoding.type) ? "nan" : toText(range.low < 0 ? range.low : range.high);
}

std::string vrtOver(const std::vector<fs::path>& tiles, const Description& first, const std::string& name) {
  CPLStringList paths;
  for (const fs::path& tile : tiles) paths.AddString(fs::absolute(tile).c_str());
  std::vector<std::string> words{
      "-strict", "-r", "nearest", "-tr", toText(first.grid.spacing().x), toText(first.grid.spacing().y)};
  const bool everyValueCounts = first.encoding.type == ValueType::uint8 && !first.encoding.hasNodata;
  if (!everyValueCounts) words.insert(words.end(), {"-vrtnodata", gapValue(first.encoding)});

  const std::unique_ptr<GDALBuildVRTOptions, decltype(&GDALBuildVRTOptionsFree)> options(
      GDALBuildVRTOptionsNew(CPLStringList(words).List(), nullptr), GDALBuildVRTOptionsFree);
  const GdalDataset vrt(GDALBuildVRT("", paths.size(), nullptr, paths.List(), options.get(), nullptr));
  if (!vrt) throw fileError(name, "cannot be joined into a mosaic: " + gdalCause() + ".");
  return GDALGetMetadata(vrt.get(), "xml:VRT")[0];
}

}  // namespace

Dataset mosaicOf(const std::vector<fs::path>& tiles, const std::string& name, const OpenOptions& options) {
  const auto describe = [&](std::int64_t i) {
    return GdalRaster(fs::absolute(tiles[i]), tiles[i], true).description();
  };
  const Description first = describe(0);
  parallelFor(std::ssize(tiles), 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const std::string misfit = misfitOf(describe(i), first);
      if (!misfit.empty())
        throw fileError(tiles[i], misfit + ", so it cannot join a mosaic.", {"Move it elsewhere, or convert it."});
    }
  });
  Dataset mosaic = datasetOver(newVrtReader(vrtOver(tiles, first, name)), name, options);
  mosaic.description.quantity = first.quantity;
  mosaic.description.display = first.display;
  mosaic.description.unit = first.unit;
  mosaic.description.metresPerValue = first.metresPerValue;
  return mosaic;
}

std::vector<fs::path> detail::tilesIn(const fs::path& folder) {
  constexpr std::array extensions{".tif", ".tiff", ".asc", ".hgt", ".dem", ".dt0", ".dt1", ".dt2"};
  std::vector<fs::path> files = filesIn(folder);
  std::erase_if(files, [&](const fs::path& file) { return std::ranges::count(extensions, extensionOf(file)) == 0; });
  return files;
}

}  // namespace diptych
