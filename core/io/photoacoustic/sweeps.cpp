#include "core/io/photoacoustic/sweeps.h"

#include <algorithm>
#include <cmath>

namespace diptych::detail {

std::vector<std::int64_t> wholeSweeps(const std::vector<Pulse>& pulses, const std::vector<double>& wavelengths) {
  constexpr std::int64_t missing = -1;
  constexpr double toleranceNanometres = 0.5;
  const auto mayBe = [&](std::size_t pulse, std::size_t wavelength) {
    return !(std::abs(pulses[pulse].nanometres - wavelengths[wavelength]) > toleranceNanometres);
  };
  bool inOrder = true;
  for (std::size_t i = 0; i < pulses.size(); ++i) inOrder = inOrder && mayBe(i, i % wavelengths.size());

  std::vector<std::int64_t> whole, sweep(wavelengths.size(), missing);
  const auto freePlaceFor = [&](std::size_t pulse) {
    std::size_t place = 0;
    while (place < sweep.size() && (sweep[place] != missing || !mayBe(pulse, place))) ++place;
    return place;
  };
  for (std::size_t i = 0; i < pulses.size(); ++i) {
    const bool startsAnother = !inOrder && i > 0 && pulses[i].sweep != pulses[i - 1].sweep;
    if (startsAnother || freePlaceFor(i) == sweep.size()) std::ranges::fill(sweep, missing);
    if (const std::size_t place = freePlaceFor(i); place < sweep.size()) sweep[place] = static_cast<std::int64_t>(i);
    if (std::ranges::count(sweep, missing) > 0) continue;
    whole.insert(whole.end(), sweep.begin(), sweep.end());
    std::ranges::fill(sweep, missing);
  }
  return whole;
}

}  // namespace diptych::detail
