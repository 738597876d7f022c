#pragma once

#include "core/io/dicom/plane.h"

// From stored samples to the values that they stand for.
namespace diptych::detail::dicom {

/// Adds to the image's doubts.
Rescale rescaleOf(const FrameFields& fields, Image& image);

/// The smallest type that holds what any of the planes can.
ValueType typeFor(const Planes& planes);

/// Fills a dense array of the plane's values.
void readValues(const Plane& plane, const Frame& frame, ValueType type, std::byte* values);

}  // namespace diptych::detail::dicom
