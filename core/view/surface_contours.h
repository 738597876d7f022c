#pragma once

#include "core/data/contours.h"
#include "core/view/solid.h"

namespace diptych::detail {

/// Lays lines on the surface that was made of a grid's heights, wherever it has all four corners around them.
void layOnSurface(const std::vector<ContourLine>& lines, const Patch& heights, Surface& surface);

}  // namespace diptych::detail
