#pragma once

#include "core/data/description.h"

namespace diptych::detail {

/// True if colours over this range go by ratios: the data asks for that, and the range allows it.
inline bool isLogarithmic(const Description& data, Interval range) {
  return data.display.logarithmic && data.channels == 1 && range.low > 0 && range.high > 0;
}

}  // namespace diptych::detail
