#pragma once

#include "core/steps/declare.h"

// A place on the map that a step is given.
namespace diptych::detail {

/// Named "at".
Parameter placeParameter(std::string help);
/// The middle, for a step's telling values.
std::string middleOf(const Description& input);

/// From an offset in cells, in a row, to metres east and north: by the CRS, or else by the step's `scale`.
std::function<Affine(double row)> groundMetricOf(const StepContext& step);

/// The cell at the step's place. Refuses one outside the raster, and a series of rasters.
Region cellAtPlace(const StepContext& step);

}  // namespace diptych::detail
