#include "core/io/terrain/gdal_raster.h"

#include <cpl_string.h>

#include <algorithm>
#include <set>

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/unread_formats.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr std::int64_t cellsPerBlock = 1 << 16;

void listFiles(GDALDatasetH dataset, std::vector<std::filesystem::path>& files, std::set<std::string>& known) {
  const CPLStringList names(GDALGetFileList(dataset));
  known.emplace(GDALGetDescription(dataset));
  for (const char* name : names) {
    files.emplace_back(name);
    if (extensionOf(name) != ".vrt" || !known.emplace(name).second) continue;
    if (const GdalDataset inner = openWithGdal(name)) listFiles(inner.get(), files, known);
  }
}

}  // namespace

/// A handle that no other thread uses for now.
class GdalRaster::Lease {
 public:
  explicit Lease(const GdalRaster& raster) : raster_(raster) {
    if (const std::scoped_lock lock(raster.mutex_); !raster.idle_.empty()) {
      dataset_ = std::move(raster.idle_.back());
      raster.idle_.pop_back();
    }
    if (!dataset_) dataset_ = openWithGdal(raster.name_);
    if (!dataset_) throw detail::whyNotOpened(raster.name_, raster.path_);
    CPLErrorReset();
  }
  ~Lease() {
    const std::scoped_lock lock(raster_.mutex_);
    raster_.idle_.push_back(std::move(dataset_));
  }
  GDALDatasetH get() const { return dataset_.get(); }

 private:
  const GdalRaster& raster_;
  GdalDataset dataset_;
};

GdalRaster::GdalRaster(std::string name, std::filesystem::path path, bool asIndices)
    : GdalRaster(std::move(name), std::move(path), detail::BandChoice{.asIndices = asIndices}) {}

GdalRaster::GdalRaster(std::string name, std::filesystem::path path, const detail::BandChoice& choice)
    : name_(std::move(name)), path_(std::move(path)) {
  detail::takeGdalLoss();
  const Lease lease(*this);
  GDALDatasetH dataset = lease.get();
  if (GDALGetRasterCount(dataset) == 0) throw fileError(path_, "holds no raster.");
  driver_ = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
  describePlace(dataset);
  detail::BandChoice bands = choice;
  if (driver_ == "GIF") bands.band = 1;  // Its bands are frames.
  bands_ = detail::describeBands(dataset, bands, path_, description_);
  // GDAL takes the narrowest type that holds the numbers of a text, which would round every result.
  if (driver_ == "XYZ" && isInteger(description_.encoding.type)) description_.encoding.type = ValueType::float32;
  if (const std::string loss = detail::takeGdalLoss(); !loss.empty())
    warnings_.add({path_, "has a part that cannot be read (" + loss + ")."});

  GDALRasterBandH band = GDALGetRasterBand(dataset, bands_.numbers.front());
  GDALGetBlockSize(band, &blockWidth_, &blockHeight_);
  hasOverviews_ = GDALGetOverviewCount(band) > 0;
  blocksAreValues_ = driver_ == "GTiff" && isRandomAccess() && GDALGetRasterCount(dataset) == 1 && bands_.isPlain() &&
                     GDALGetRasterDataType(band) == gdalTypeOf(description_.encoding.type);
}

void GdalRaster::describePlace(GDALDatasetH dataset) {
  Grid& grid = description_.grid;
  grid.size = {GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset), 1};
  if (GeoTransform transform; GDALGetGeoTransform(dataset, transform.data()) == CE_None) {
    grid.space = Space::ground;
    grid.indexToWorld = affineOf(transform);
    grid.crs = crsOf(GDALGetSpatialRef(dataset));
  } else if (GDALGetGCPCount(dataset) > 0 || GDALGetMetadata(dataset, "RPC") ||
             GDALGetMetadata(dataset, "GEOLOCATION")) {
    warnings_.add({path_,
                   "has control points or a sensor model but no cell size, so it is read without its place.",
                   {"Warp it with gdalwarp."}});
  }
  if (driver_ == "GTiff" && !name_.starts_with("GTIFF_DIR:")) {
    CPLErrorReset();
    CSLConstList list = GDALGetMetadata(dataset, "SUBDATASETS");
    while (const char* page = CSLFetchNameValue(list, CPLSPrintf("SUBDATASET_%zu_NAME", pages_.size() + 1))) {
      pages_.emplace_back(page);
    }
    // The list just ends where a file does. A map may have lost only overviews.
    if (grid.space != Space::ground) check(CE_None);
  }
}

Index GdalRaster::block() const {
  const auto& size = description_.grid.size;
  if (driver_ == "VRT") return {std::min<std::int64_t>(size[0], 512), std::min<std::int64_t>(size[1], 512), 1, 1, 1};
  const std::int64_t stacked = std::max<std::int64_t>(cellsPerBlock / blockWidth_ / blockHeight_, 1);
  return {std::min<std::int64_t>(size[0], blockWidth_), std::min(size[1], blockHeight_ * stacked), 1, 1, 1};
}

bool GdalRaster::isRandomAccess() const {
  const bool oneBlock = blockWidth_ >= description_.grid.size[0] && blockHeight_ >= description_.grid.size[1];
  if (name_.find("/vsizip/") < name_.find('<') || name_.find("/vsigzip/") < name_.find('<')) return false;
  constexpr std::array byBlock{"GTiff", "SRTMHGT", "HFA", "GPKG", "AIG", "EHdr", "ENVI", "SAGA", "GSBG", "GS7BG"};
  return driver_ == "VRT" || (std::ranges::count(byBlock, driver_) > 0 && !oneBlock);
}

bool GdalRaster::isCheaperShrunk(std::int64_t factor) const {
  return factor > 1 && (hasOverviews_ || factor >= 2 * std::int64_t{blockHeight_});
}

std::vector<std::filesystem::path> GdalRaster::files() const {
  std::vector<std::filesystem::path> files;
  std::set<std::string> known;
  listFiles(Lease(*this).get(), files, known);
  return files;
}

bool GdalRaster::hasControlPoints() const { return GDALGetGCPCount(Lease(*this).get()) > 0; }

std::string GdalRaster::tag(const char* name) const {
  const Lease lease(*this);
  const char* value = GDALGetMetadataItem(lease.get(), name, nullptr);
  return value ? value : "";
}

void GdalRaster::check(CPLErr status) const {
  if (status == CE_None && CPLGetLastErrorType() != CE_Failure) return;
  if (driver_ != "VRT") throw cutShortError(path_, gdalCause());
  throw fileError(path_, "has a source that cannot be read: " + gdalCause() + ".");
}

void GdalRaster::read(const Region& region, std::int64_t shrink, std::byte* values, const std::stop_token& stop) const {
  const Index piece = isRandomAccess() ? block() : description_.whole().end;
  const std::int64_t left = region.begin[xAxis] / piece[xAxis];
  const std::int64_t top = region.begin[yAxis] / piece[yAxis];
  const std::int64_t across = divideUp(region.end[xAxis], piece[xAxis]) - left;
  const std::int64_t down = divideUp(region.end[yAxis], piece[yAxis]) - top;
  parallelFor(across * down, 1, [&](std::int64_t first, std::int64_t last) {
    const Lease lease(*this);
    for (std::int64_t i = first; i < last; ++i) {
      throwIfStopped(stop);
      const std::int64_t x = (left + i % across) * piece[xAxis];
      const std::int64_t y = (top + i / across) * piece[yAxis];
      const Region part =
          intersection(region, region.with(xAxis, x, x + piece[xAxis]).with(yAxis, y, y + piece[yAxis]));
      if (blocksAreValues_ && shrink == 1) {
        readBlocks(lease.get(), part, region, values);
      } else {
        readWindow(lease.get(), part, shrink, region, values);
      }
    }
  });
}

// Past GDAL's cache, which would only hold a second copy of what the engine keeps, behind a global lock.
void GdalRaster::readBlocks(GDALDatasetH dataset, const Region& part, const Region& region, std::byte* values) const {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  const std::size_t cellBytes = description_.cellBytes();
  const std::int64_t column = part.begin[xAxis] / blockWidth_;
  std::unique_ptr<std::byte[]> buffer;
  for (std::int64_t row = part.begin[yAxis] / blockHeight_; row * blockHeight_ < part.end[yAxis]; ++row) {
    const Region stored = region.with(xAxis, column * blockWidth_, (column + 1) * blockWidth_)
                              .with(yAxis, row * blockHeight_, (row + 1) * blockHeight_);
    if (region.size(xAxis) == blockWidth_ && region.contains(stored)) {
      check(GDALReadBlock(band, column, row, values + region.offsetOf(stored.begin) * cellBytes));
      continue;
    }
    if (!buffer) buffer = std::make_unique_for_overwrite<std::byte[]>(stored.cells() * cellBytes);
    check(GDALReadBlock(band, column, row, buffer.get()));
    copyCells(intersection(stored, part), cellBytes, buffer.get(), stored, values, region);
  }
}

void GdalRaster::readWindow(GDALDatasetH dataset, const Region& part, std::int64_t shrink, const Region& region,
                            std::byte* values) const {
  detail::BandWindow window;
  window.width = part.size(xAxis);
  window.height = part.size(yAxis);
  window.left = part.begin[xAxis] * shrink;
  window.top = part.begin[yAxis] * shrink;
  window.across = std::min(part.end[xAxis] * shrink, description_.grid.size[0]) - window.left;
  window.down = std::min(part.end[yAxis] * shrink, description_.grid.size[1]) - window.top;
  window.corner = values + region.offsetOf(part.begin) * description_.cellBytes();
  window.rowBytes = region.size(xAxis) * description_.cellBytes();
  check(detail::readBands(dataset, bands_, description_, window));
}

}  // namespace diptych
