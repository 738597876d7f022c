#include "tests/support/devices.h"

#include <algorithm>
#include <cmath>

namespace diptych::test {

double largestDifference(const std::vector<float>& a, const std::vector<float>& b) {
  if (a.size() != b.size()) return INFINITY;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) != std::isnan(b[i])) return INFINITY;
    if (!std::isnan(a[i]) && a[i] != b[i]) largest = std::max<double>(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

}  // namespace diptych::test
