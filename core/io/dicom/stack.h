#pragma once

#include "core/io/dicom/series.h"

namespace diptych::detail::dicom {

/// A series on a grid.
struct Stack {
  Description description;
  Planes planes;
  /// For each plane, its slice among all those of all frames. The planes of segments share slices, and leave some out.
  std::vector<std::int64_t> slices;
  /// If the slices are to be resampled: where each lies, in cells of the grid. `slices` then counts these.
  std::vector<double> unevenHeights;
};

/// Throws if the planes make no volume. `name` is the file or folder, for messages.
Stack stackOf(Series series, const std::filesystem::path& name, bool resampleUneven, Warnings& warnings);

}  // namespace diptych::detail::dicom
