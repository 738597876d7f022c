#pragma once

#include <vector>

#include "core/data/description.h"

// How far an array of detectors had moved from its stated positions in each frame, in millimetres.
namespace diptych::detail {

/// One for each frame, or none if it stood still.
std::vector<Vec3> arrayShiftsOf(const Description& signals);
void setArrayShifts(Description& signals, const std::vector<Vec3>& shifts);

}  // namespace diptych::detail
