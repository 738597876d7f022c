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

/// The circular mean and deviation, as SciPy defines them, of values that come round again after some range.
class DirectionSums {
 public:
  DirectionSums(double low, double high) : low_(low), period_(high - low) {}

  void add(double value);
  double mean() const;
  double deviation() const;

 private:
  double low_, period_, count_ = 0, cosines_ = 0, sines_ = 0;
};

}  // namespace detail

}  // namespace diptych
