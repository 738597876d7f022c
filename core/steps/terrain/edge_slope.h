#pragma once

#include "core/steps/declare.h"

namespace diptych::detail {

/// After a step has put heights on finer cells over the same ground: those beyond the outermost old centres continue
/// the slope, where they would form a level rim.
void continueSlopeAtEdges(StepContext& step);

}  // namespace diptych::detail
