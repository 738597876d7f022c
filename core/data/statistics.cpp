#include "core/data/statistics.h"

#include <algorithm>
#include <cmath>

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

}  // namespace diptych
