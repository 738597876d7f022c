#pragma once

#include "kernels/reduce/reduce.h"

namespace diptych::kernels {

std::vector<Moments> blockMomentsOnGpu(Stream& stream, const View& view, bool skipsZeros);
std::vector<std::uint64_t> countDigitsOnGpu(Stream& stream, const View& view, int channels, int highDigit);

DIPTYCH_PORTABLE Moments momentsOf(float value, bool skipsZeros) {
  const bool counts = fabsf(value) < infinity && !(skipsZeros && value == 0);
  const double term = counts ? value : 0;
  return {counts ? 1. : 0., term, term * term, counts ? value : infinity, counts ? value : -infinity};
}

/// Negative for a value that is not counted.
DIPTYCH_PORTABLE int digitOf(float value, int highDigit) {
  const std::uint32_t bits = toOrderedBits(value);
  const auto high = static_cast<int>(bits >> 16), low = static_cast<int>(bits & 0xFFFF);
  if (!(fabsf(value) < infinity)) return -1;
  return highDigit == anyHighDigit ? high : high == highDigit ? low : -1;
}

}  // namespace diptych::kernels
