#pragma once

#include <cstdint>
#include <span>

namespace diptych {

namespace kernels {
struct Moments;
}

/// Of one channel, over its valid cells. All but the count are NaN if there are none.
struct Statistics {
  std::int64_t count = 0;
  double minimum = 0, maximum = 0, mean = 0;
  double deviation = 0;  ///< Of the population.
};

/// Several channels as if they were one.
Statistics pooled(std::span<const Statistics> channels);

namespace detail {

Statistics toStatistics(const kernels::Moments& moments);

}  // namespace detail

}  // namespace diptych
