#pragma once

#include <mutex>
#include <vector>

#include "core/data/dataset.h"
#include "core/io/terrain/bands.h"
#include "core/io/terrain/gdal.h"

namespace diptych {

/// One GDAL raster that any number of threads can read, each through a handle of its own.
class GdalRaster {
 public:
  /// `name` is what GDAL opens; `path` is the file that errors name. A palette gives colours unless `asIndices`.
  GdalRaster(std::string name, std::filesystem::path path, bool asIndices);
  GdalRaster(std::string name, std::filesystem::path path, const detail::BandChoice& choice);

  const Description& description() const { return description_; }
  /// GDAL's short name for the format, such as "GTiff".
  const std::string& driver() const { return driver_; }
  /// Of what GDAL passed over as it opened the file.
  const Warnings& warnings() const { return warnings_; }
  /// The file's tiles, or its strips gathered to a useful size.
  Index block() const;
  /// True if blocks can be decoded on their own and in any order.
  bool isRandomAccess() const;
  /// True if every `factor`-th cell costs less than all of them.
  bool isCheaperShrunk(std::int64_t factor) const;
  bool hasControlPoints() const;
  /// The names under which GDAL opens the pages of a TIFF that has several.
  const std::vector<std::string>& pages() const { return pages_; }
  std::vector<std::filesystem::path> files() const;
  /// An item of the metadata, such as "TIFFTAG_XRESOLUTION", or nothing.
  std::string tag(const char* name) const;

  /// Fills a dense array of a region in x and y, on the grid coarsened by `shrink`.
  void read(const Region& region, std::int64_t shrink, std::byte* values, const std::stop_token& stop) const;

 private:
  class Lease;

  void describePlace(GDALDatasetH dataset);
  void readBlocks(GDALDatasetH dataset, const Region& part, const Region& region, std::byte* values) const;
  void readWindow(GDALDatasetH dataset, const Region& part, std::int64_t shrink, const Region& region,
                  std::byte* values) const;
  void check(CPLErr status) const;

  std::string name_, driver_;
  std::filesystem::path path_;
  Description description_;
  std::vector<std::string> pages_;
  detail::BandLayout bands_;
  Warnings warnings_;
  int blockWidth_ = 1, blockHeight_ = 1;
  bool hasOverviews_ = false, blocksAreValues_ = false;

  mutable std::mutex mutex_;
  mutable std::vector<GdalDataset> idle_;
};

}  // namespace diptych
