#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

struct Moments {
  double count = 0, sum = 0, squares = 0;
  float minimum = infinity, maximum = -infinity;

  DIPTYCH_PORTABLE void add(const Moments& other) {
    count += other.count;
    sum += other.sum;
    squares += other.squares;
    minimum = smaller(minimum, other.minimum);
    maximum = larger(maximum, other.maximum);
  }
};

/// Sums are taken within blocks of this shape, on a lattice from index 0, so that they do not depend on pages.
constexpr Int3 momentBlock{256, 64, 1};

/// The moments of the finite values, as [block][channel] with blocks in memory order. The view begins on the lattice.
std::vector<Moments> blockMoments(Stream& stream, const View& view, bool skipsZeros);

/// Floats as unsigned numbers in the same order, of which percentiles are found 16 bits at a time.
DIPTYCH_PORTABLE std::uint32_t toOrderedBits(float value) {
  const auto bits = bitCast<std::uint32_t>(value);
  return bits >> 31 ? ~bits : bits | 0x80000000U;
}

DIPTYCH_PORTABLE float fromOrderedBits(std::uint32_t bits) {
  return bitCast<float>(bits >> 31 ? bits & 0x7FFFFFFFU : ~bits);
}

constexpr int digitCount = 1 << 16;
constexpr int anyHighDigit = -1;

/// Counts the finite values of the first `channels` by their high 16 ordered bits; or, among those whose high bits are
/// `highDigit`, by their low 16.
std::vector<std::uint64_t> countDigits(Stream& stream, const View& view, int channels, int highDigit);

}  // namespace diptych::kernels
