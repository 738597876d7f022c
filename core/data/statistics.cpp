#include "core/data/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/reduce/reduce.h"

namespace diptych {

Statistics detail::toStatistics(const kernels::Moments& moments) {
  if (moments.count == 0) return {0, NAN, NAN, NAN, NAN};
  const double mean = moments.sum / moments.count;
  const double variance = moments.minimum == moments.maximum ? 0 : moments.squares / moments.count - mean * mean;
  return {static_cast<std::int64_t>(moments.count), moments.minimum, moments.maximum, mean,
          std::sqrt(std::max(variance, 0.))};
}

Statistics pooled(std::span<const Statistics> channels) {
  kernels::Moments total;
  for (const Statistics& one : channels) {
    if (one.count == 0) continue;
    total.add({static_cast<double>(one.count), one.count * one.mean,
               one.count * (one.deviation * one.deviation + one.mean * one.mean), static_cast<float>(one.minimum),
               static_cast<float>(one.maximum)});
  }
  return detail::toStatistics(total);
}

namespace detail {

constexpr double fullTurn = 2 * std::numbers::pi;

void DirectionSums::add(double value) {
  const double angle = (value - low_) * (fullTurn / period_);
  cosines_ += std::cos(angle);
  sines_ += std::sin(angle);
  ++count_;
}

double DirectionSums::mean() const {
  // What rounding alone puts before the start is the start, and not nearly the end.
  constexpr double roundingTurns = 1e-7;
  const double turns = std::atan2(sines_, cosines_) / fullTurn;
  return low_ + period_ * (turns < -roundingTurns ? turns + 1 : std::max(turns, 0.));
}

double DirectionSums::deviation() const {
  return std::sqrt(std::max(0., -2 * std::log(std::hypot(sines_, cosines_) / count_))) * period_ / fullTurn;
}

}  // namespace detail

}  // namespace diptych
