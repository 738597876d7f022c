#pragma once

#include <vector>

#include "core/data/description.h"

namespace diptych {

/// The largest of 1, 2 or 5 times a power of ten that does not exceed a positive number.
double roundLength(double atMost);

/// Round values inside a range, at most `intervals` + 1 of them.
std::vector<double> ticksIn(Interval range, int intervals);

}  // namespace diptych
