#pragma once

#include "core/data/warnings.h"
#include "core/io/microscopy/zarr_array.h"
#include "core/io/open.h"

namespace diptych::detail {

/// What OME-Zarr, versions 0.1 to 0.5, says about one image.
struct ZarrImage {
  std::vector<std::filesystem::path> levels;  ///< The finest first.
  std::vector<int> axes;                      ///< As for `ZarrArray`.
  std::shared_ptr<const ZarrArray> finest;
  Description description;
  Warnings warnings;
};

/// The images of a store: itself, those of a converted file, or the fields of a plate's wells. An id is a relative
/// path.
std::vector<SeriesChoice> zarrImagesIn(const std::filesystem::path& store);
ZarrImage readZarrImage(const std::filesystem::path& folder);

}  // namespace diptych::detail
