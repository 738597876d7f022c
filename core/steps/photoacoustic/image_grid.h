#pragma once

#include "core/steps/declare.h"

namespace diptych::detail {

/// A probe that looks one way gets pixels of about this many samples by default, to hold its carrier.
std::vector<Parameter> gridParameters(double samplesPerPixel);
/// Of a step with those parameters.
Grid imageGridOf(const StepContext& step, double samplesPerPixel);

}  // namespace diptych::detail
