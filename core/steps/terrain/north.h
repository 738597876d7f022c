#pragma once

#include "core/steps/declare.h"

// The north from which aspects and lights are measured.
namespace diptych::detail {

Parameter northParameter();

/// Turns the CRS's own east and north into those that the step's `north` asks for.
Affine towardsChosenNorth(const StepContext& step);

/// For a step with directions: warns where the north that it takes is far from true north.
void warnOfNorth(StepContext& step);

}  // namespace diptych::detail
