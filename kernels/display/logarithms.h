#pragma once

#include <cstdint>

#include "kernels/runtime/math.h"

namespace diptych::kernels::detail {

/// To base 2. What is not positive gets a very low one, and NaN stays NaN.
DIPTYCH_PORTABLE float shownLogarithm(float value) {
  const float logarithm = logarithm2(largerNumber(value, std::numeric_limits<float>::min()));
  return isMissing(value) ? value : logarithm;
}

void takeLogarithms(const float* values, std::int64_t count, float* logarithms);

}  // namespace diptych::kernels::detail
