#pragma once

#include <gdal.h>

#include <array>
#include <filesystem>
#include <vector>

#include "core/data/description.h"

// How the bands of a GDAL raster become channels of one encoding.
namespace diptych::detail {

struct BandChoice {
  int band = 0;            ///< From 1; 0 takes all.
  bool asIndices = false;  ///< Leaves a palette aside.
  bool asLabels = false;   ///< Cells that a mask hides are then 0, not nodata.
};

struct BandLayout {
  std::vector<int> numbers;                          ///< The band of each channel.
  std::vector<std::array<std::uint8_t, 4>> palette;  ///< If the one band is read as its colours.
  std::vector<Encoding> encodings;                   ///< Each band's own, if they differ and are decoded to floats.
  bool masked = false;
  int alphaMask = 0;  ///< The alpha band that serves as the mask, if any.
  /// The declared nodata is at the end of float32's range, where writers round it: all values out there are nodata.
  bool farNodata = false;

  /// True if the values need no work once GDAL has read them.
  bool isPlain() const { return palette.empty() && encodings.empty() && !masked && !farNodata; }
};

/// Completes a description that has its grid: kind, channels, encoding, unit and names.
BandLayout describeBands(GDALDatasetH dataset, const BandChoice& choice, const std::filesystem::path& path,
                         Description& description);

/// Cells of a raster, and where they go.
struct BandWindow {
  int left = 0, top = 0, across = 0, down = 0;  ///< In the file.
  int width = 0, height = 0;                    ///< As read, which is fewer for an overview.
  std::byte* corner = nullptr;
  std::int64_t rowBytes = 0;
};

CPLErr readBands(GDALDatasetH dataset, const BandLayout& layout, const Description& description,
                 const BandWindow& window);

}  // namespace diptych::detail
