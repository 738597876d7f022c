#pragma once

#include <cstdint>

#include "kernels/runtime/portable.h"

namespace diptych::kernels::detail {

/// The nearest of 256 levels; 0 for NaN.
DIPTYCH_PORTABLE std::int32_t levelOf(float value, float low, float levelsPerUnit) {
  const float level = (value - low) * levelsPerUnit + 0.5F;
  const float floored = level > 0 ? level : 0;
  return static_cast<std::int32_t>(floored < 255 ? floored : 255);
}

}  // namespace diptych::kernels::detail
