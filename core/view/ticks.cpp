#include "core/view/ticks.h"

#include <cmath>

namespace diptych {

double roundLength(double atMost) {
  const double decade = std::pow(10, std::floor(std::log10(atMost)));
  return decade * (atMost >= 5 * decade ? 5 : atMost >= 2 * decade ? 2 : 1);
}

std::vector<double> ticksIn(Interval range, int intervals) {
  const double span = range.high - range.low;
  if (!(span > 0) || !std::isfinite(span) || intervals < 1) return {};
  // Neighbouring round lengths differ by a factor of at most 2.5.
  double step = roundLength(span / intervals);
  if (step * intervals < span) step = roundLength(step * 2.51);
  const double first = std::ceil(range.low / step - 1e-9);
  std::vector<double> ticks;
  for (int i = 0; i <= intervals && (first + i) * step <= range.high + step * 1e-9; ++i) {
    ticks.push_back((first + i) * step + 0.0);  // Adding zero turns -0 into 0.
  }
  return ticks;
}

}  // namespace diptych
