#pragma once

#include "core/io/dicom/pixels.h"

namespace diptych::detail::dicom {

/// One frame's interleaved samples, or none if the runs do not fill it.
std::string fromRunLengths(std::string_view packed, const Pixels& pixels);

}  // namespace diptych::detail::dicom
