#pragma once

#include "core/steps/step_type.h"

namespace diptych::detail {

/// What a label map would have opened as, had its file not named its labels.
Description asIntensities(Description labels);
/// True if a step is not for labels, but takes such a file's numbers all the same.
bool takesAsIntensities(const StepType& type, const Description& input);

}  // namespace diptych::detail
