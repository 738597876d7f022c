#pragma once

#include <stop_token>

#include "core/data/contours.h"
#include "core/data/description.h"

namespace diptych::detail {

/// The lines of `gdal_contour` on a dense plane of float32 or float64, with NaN for nodata. Throws a usage error if
/// there would be too many levels.
std::vector<ContourLine> traceContours(const Description& heights, const std::byte* values, const ContourLevels& levels,
                                       const std::stop_token& stop);

}  // namespace diptych::detail
