#pragma once

#include "core/steps/geometry/geometry.h"

namespace diptych {

/// Adds a crop of `size` at a random place that, on each axis, contains a region or lies within it. If `bounded` it
/// also stays within the input; an axis that is too short for that is padded evenly. It is recorded as a plain crop.
void addCropAround(StepContext& step, const CellBox& region, Vec3 size, bool bounded, Random random);

}  // namespace diptych
