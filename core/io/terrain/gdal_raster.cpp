#include "core/io/terrain/gdal_raster.h"

#include <cpl_string.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/data/text.h"
#include "core/io/crs.h"
#include "core/io/overrides.h"
#include "core/io/storage/file.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr std::int64_t cellsPerBlock = 1 << 16;

ValueType valueTypeOf(GDALDataType stored) {
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    if (gdalTypeOf(static_cast<ValueType>(number)) == stored) return static_cast<ValueType>(number);
  }
  return stored == GDT_Float16 ? ValueType::float32 : ValueType::float64;
}

Encoding encodingOf(GDALRasterBandH band, bool masked) {
  Encoding encoding{.type = valueTypeOf(GDALGetRasterDataType(band)),
                    .scale = GDALGetRasterScale(band, nullptr),
                    .offset = GDALGetRasterOffset(band, nullptr)};
  if (masked && isInteger(encoding.type)) {
    encoding.type = bytesOf(encoding.type) < 4 ? ValueType::float32 : ValueType::float64;
  }
  int declared = 0;
  const std::optional<double> nodata = storedNodata(GDALGetRasterNoDataValue(band, &declared), encoding.type);
  encoding.hasNodata = declared && nodata;
  if (encoding.hasNodata) encoding.nodata = *nodata;
  return encoding;
}

std::vector<std::array<std::uint8_t, 4>> paletteOf(GDALColorTableH table) {
  std::vector<std::array<std::uint8_t, 4>> palette(256);
  for (int i = 0; i < std::min(GDALGetColorEntryCount(table), 256); ++i) {
    const GDALColorEntry& entry = *GDALGetColorEntry(table, i);
    std::ranges::copy(std::array{entry.c1, entry.c2, entry.c3, entry.c4}, palette[i].begin());
  }
  return palette;
}

void listFiles(GDALDatasetH dataset, std::vector<std::filesystem::path>& files) {
  const CPLStringList names(GDALGetFileList(dataset));
  const std::size_t known = files.size();
  for (const char* name : names) {
    const bool isMosaic = extensionOf(name) == ".vrt";
    if (isMosaic && std::ranges::count(files, name) > 0) continue;
    files.emplace_back(name);
    if (!isMosaic || files.size() == known + 1) continue;
    if (const GdalDataset inner = openWithGdal(name)) listFiles(inner.get(), files);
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
    if (!dataset_ && CPLGetLastErrorType() == CE_Failure) throw cutShortError(raster.path_, gdalCause());
    if (!dataset_ && extensionOf(raster.path_) == ".hgt") {
      throw fileError(raster.path_, "is cut short, or not named for its place as N44W072.hgt is.");
    }
    if (!dataset_) throw fileError(raster.path_, "is in no format that can be read, or is cut short.");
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
    : name_(std::move(name)), path_(std::move(path)) {
  const Lease lease(*this);
  GDALDatasetH dataset = lease.get();
  if (GDALGetRasterCount(dataset) == 0) throw fileError(path_, "holds no raster.");
  driver_ = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));

  Grid& grid = description_.grid;
  grid.size = {GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset), 1};
  if (GeoTransform transform; GDALGetGeoTransform(dataset, transform.data()) == CE_None) {
    grid.space = Space::ground;
    grid.indexToWorld = affineOf(transform);
    grid.crs = crsOf(GDALGetSpatialRef(dataset));
  } else if (driver_ == "GTiff" && !name_.starts_with("GTIFF_DIR:")) {
    CPLErrorReset();
    CSLConstList list = GDALGetMetadata(dataset, "SUBDATASETS");
    while (const char* page = CSLFetchNameValue(list, CPLSPrintf("SUBDATASET_%zu_NAME", pages_.size() + 1))) {
      pages_.emplace_back(page);
    }
    check(CE_None);  // The list just ends where a file does.
  }
  describeBands(dataset, asIndices);
}

void GdalRaster::describeBands(GDALDatasetH dataset, bool asIndices) {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  const GDALDataType stored = GDALGetRasterDataType(band);
  if (GDALDataTypeIsComplex(stored)) throw fileError(path_, "holds complex numbers.", {"Save one part of them."});
  const int bands = GDALGetRasterCount(dataset);
  const bool alpha = bands > 1 && GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, bands)) == GCI_AlphaBand;
  GDALColorTableH table = GDALGetRasterColorTable(band);
  if (table && bands == 1 && stored == GDT_Byte && !asIndices) palette_ = paletteOf(table);

  const bool heights = description_.grid.space == Space::ground && bands - alpha == 1 && palette_.empty();
  masked_ = heights && (alpha || GDALGetMaskFlags(band) == GMF_PER_DATASET);
  description_.kind = heights ? Kind::elevation : Kind::picture;
  description_.channels = heights ? 1 : bands;
  description_.hasAlpha = alpha && !heights;
  description_.encoding = encodingOf(band, masked_);
  if (!palette_.empty()) {
    description_.hasAlpha = description_.encoding.hasNodata;
    const bool grey =
        std::ranges::all_of(palette_, [](const auto& rgb) { return rgb[0] == rgb[1] && rgb[1] == rgb[2]; });
    description_.channels = description_.hasAlpha ? 4 : grey ? 1 : 3;
    description_.encoding = {.type = ValueType::uint8};
  }
  if (heights) {
    description_.unit = GDALGetRasterUnitType(band);
    description_.metresPerValue = metresPerHeightUnit(description_.unit);
    if (description_.metresPerValue) description_.unit = heightUnitName(*description_.metresPerValue);
    if (const char* quantity = GDALGetMetadataItem(band, "QUANTITY", nullptr)) description_.quantity = quantity;
    DisplayHint& display = description_.display;
    if (const char* map = GDALGetMetadataItem(band, "COLOUR_MAP", nullptr)) display.colourMap = map;
    display.centredOnZero = GDALGetMetadataItem(band, "CENTRED_ON_ZERO", nullptr) != nullptr;
    if (const char* text = GDALGetMetadataItem(band, "PERIOD", nullptr);
        text != nullptr && !description_.quantity.empty()) {
      const double period = toNumber(text).value_or(0);
      display.cyclic = period > 0 && std::isfinite(period);
      if (display.cyclic) display.range = Interval{0, period};
    }
  }

  GDALGetBlockSize(band, &blockWidth_, &blockHeight_);
  hasOverviews_ = GDALGetOverviewCount(band) > 0;
  blocksAreValues_ = driver_ == "GTiff" && bands == 1 && !masked_ && palette_.empty() &&
                     stored == gdalTypeOf(description_.encoding.type);
}

Index GdalRaster::block() const {
  const auto& size = description_.grid.size;
  if (driver_ == "VRT") return {std::min<std::int64_t>(size[0], 512), std::min<std::int64_t>(size[1], 512), 1, 1, 1};
  const std::int64_t stacked = std::max<std::int64_t>(cellsPerBlock / blockWidth_ / blockHeight_, 1);
  return {std::min<std::int64_t>(size[0], blockWidth_), std::min(size[1], blockHeight_ * stacked), 1, 1, 1};
}

bool GdalRaster::isRandomAccess() const {
  const bool oneBlock = blockWidth_ >= description_.grid.size[0] && blockHeight_ >= description_.grid.size[1];
  return driver_ == "VRT" || driver_ == "SRTMHGT" || (driver_ == "GTiff" && !oneBlock);
}

bool GdalRaster::isCheaperShrunk(std::int64_t factor) const {
  return factor > 1 && (hasOverviews_ || factor >= 2 * std::int64_t{blockHeight_});
}

std::vector<std::filesystem::path> GdalRaster::files() const {
  std::vector<std::filesystem::path> files;
  listFiles(Lease(*this).get(), files);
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
  const int width = part.size(xAxis);
  const int height = part.size(yAxis);
  const int left = part.begin[xAxis] * shrink;
  const int top = part.begin[yAxis] * shrink;
  const int across = std::min(part.end[xAxis] * shrink, description_.grid.size[0]) - left;
  const int down = std::min(part.end[yAxis] * shrink, description_.grid.size[1]) - top;
  const ValueType type = description_.encoding.type;
  const std::int64_t cellBytes = description_.cellBytes();
  const std::int64_t rowBytes = region.size(xAxis) * cellBytes;
  std::byte* corner = values + region.offsetOf(part.begin) * cellBytes;

  const auto forEachByte = [&](GDALRasterBandH band, auto visit) {
    std::vector<std::uint8_t> bytes(part.cells());
    check(GDALRasterIO(band, GF_Read, left, top, across, down, bytes.data(), width, height, GDT_Byte, 0, 0));
    for (std::int64_t i = 0; i < part.cells(); ++i)
      visit(bytes[i], corner + i / width * rowBytes + i % width * cellBytes);
  };
  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  if (!palette_.empty()) {
    return forEachByte(first, [&](int index, std::byte* cell) { std::memcpy(cell, &palette_[index], cellBytes); });
  }
  check(GDALDatasetRasterIOEx(dataset, GF_Read, left, top, across, down, corner, width, height, gdalTypeOf(type),
                              description_.channels, nullptr, cellBytes, rowBytes, bytesOf(type), nullptr));
  if (!masked_) return;
  GDALRasterBandH mask = GDALGetRasterCount(dataset) == 2 ? GDALGetRasterBand(dataset, 2) : GDALGetMaskBand(first);
  withType(type, [&]<class T>(T) {
    const T nodata = std::numeric_limits<T>::quiet_NaN();
    forEachByte(mask, [&](int valid, std::byte* cell) {
      if (!valid) std::memcpy(cell, &nodata, sizeof nodata);
    });
  });
}

}  // namespace diptych
