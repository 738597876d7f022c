#pragma once

#include <cstdint>

namespace diptych {

/// Of one channel, over its valid cells. All but the count are NaN if there are none.
struct Statistics {
  std::int64_t count = 0;
  double minimum = 0, maximum = 0, mean = 0;
  double deviation = 0;  ///< Of the population.
};

}  // namespace diptych
