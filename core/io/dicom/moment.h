#pragma once

#include "core/io/dicom/plane.h"

namespace diptych::detail::dicom {

Moment momentOf(const FrameFields& fields);

/// When each frame of a clip starts. Empty for other files.
std::vector<double> clipSeconds(const DataSet& top, std::int64_t frames);

/// From the first of the planes at one position to each. Empty unless they follow each other in time.
std::vector<double> secondsOf(const Planes& frames);

}  // namespace diptych::detail::dicom
