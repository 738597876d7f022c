#pragma once

#include "core/io/dicom/plane.h"

namespace diptych::detail::dicom {

/// The slices of a Siemens mosaic or a UIH grid; any other plane as it is. Adds to the image's doubts.
Planes tilesOf(const Plane& whole, const DataSet& top, Image& image);

}  // namespace diptych::detail::dicom
