#pragma once

#include "core/io/terrain/gdal_raster.h"

// TIFF files whose pages are slices, channels and frames, described as ImageJ describes them.
namespace diptych {

class TiffStack {
 public:
  /// True if a file has more to it than its first page shows.
  static bool isOne(const GdalRaster& first);

  TiffStack(const GdalRaster& first, std::filesystem::path path, bool asIndices);

  const Description& description() const { return description_; }
  /// All values, with the pages decoded in parallel.
  void read(std::byte* values, const std::stop_token& stop) const;

 private:
  std::filesystem::path path_;
  std::vector<std::string> pages_;
  bool asIndices_;
  Description page_, description_;
};

/// The text that describes a stack: ImageJ's, with a line of our own for the origin and the directions.
/// Wavelengths become ImageJ's channels.
std::string tiffStackText(const Description& description);

}  // namespace diptych
