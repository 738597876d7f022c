#pragma once

#include "core/run/preview.h"

namespace diptych {

/// A patch's values on another grid: each cell takes those of the cell that holds its centre, or NaN if none does.
std::vector<float> resampled(const Patch& patch, const Grid& grid);

}  // namespace diptych
