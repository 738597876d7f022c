#pragma once

#include "core/steps/step_context.h"
#include "core/steps/step_type.h"

namespace diptych::detail {

constexpr const char *drawParameter = "draw", *channelProbabilityParameter = "p-channel";

/// Adds a step's work. With draw=channel that is done for each channel alone, with draws of its own.
void buildStep(const StepType& type, StepContext& step, const Random& random, std::int64_t coarseness);

}  // namespace diptych::detail
