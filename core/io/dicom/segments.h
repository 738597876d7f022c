#pragma once

#include "core/io/dicom/series.h"

namespace diptych::detail::dicom {

/// Sets the image's kind of segmentation, and the names and colours of its segments.
void describeSegments(const DataSet& top, Image& image);

/// Splits each segmentation into series whose segments do not overlap, which takes a look at its pixels.
std::vector<Series> withSegmentsApart(std::vector<Series> all);

/// Writes the segment's number into the cells that it covers, and leaves the others.
void drawSegment(const Plane& plane, const Frame& frame, ValueType type, std::byte* labels);

}  // namespace diptych::detail::dicom
