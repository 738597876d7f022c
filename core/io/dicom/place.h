#pragma once

#include "core/io/dicom/plane.h"

namespace diptych::detail::dicom {

/// Adds to the image's doubts.
Place placeOf(const FrameFields& fields, Image& image);

/// For a file without functional groups: how far each frame lies from its position, along the normal. Empty unless the
/// frames are slices.
std::vector<double> sliceOffsets(const DataSet& top, std::int64_t frames, bool timed);

}  // namespace diptych::detail::dicom
