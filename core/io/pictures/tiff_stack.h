#pragma once

#include "core/io/terrain/gdal_raster.h"

// For programs written against release 0.1.0. `openDataset` opens these files too.
namespace diptych {

class TiffStack {
 public:
  /// True if a file has more to it than its first page shows.
  static bool isOne(const GdalRaster& first);

  TiffStack(const GdalRaster& first, const std::filesystem::path& path, bool asIndices);

  const Description& description() const { return stack_.description; }
  /// All values, with the pages decoded in parallel.
  void read(std::byte* values, const std::stop_token& stop) const;

 private:
  Dataset stack_;
};

/// The text that describes a stack: ImageJ's, with a line of our own for the origin and the directions.
/// Wavelengths become ImageJ's channels.
std::string tiffStackText(const Description& description);

}  // namespace diptych
