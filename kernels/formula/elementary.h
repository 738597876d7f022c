#pragma once

#include "kernels/runtime/math.h"
#include "kernels/runtime/run.h"

// Branch-free functions of any float, which vectorise. They work in double precision, so that nearly every result is
// the nearest float, and whole results such as 10^3 and log10(1000) are exact. Those of `math.h` are quicker, but hold
// only over the ranges that their steps need.
namespace diptych::kernels::detail {

inline constexpr double widePi = 3.14159265358979323846, lnOfTwo = 0.693147180559945309417;

/// The sum of coefficient(k) x^k for k from `first` to `last`, divided by x^first.
template <int last, int first = 0, class Coefficient>
DIPTYCH_PORTABLE double series(double x, Coefficient coefficient) {
  constexpr double factor = coefficient(first);
  if constexpr (first == last) {
    return factor;
  } else {
    return fma(series<last, first + 1>(x, coefficient), x, factor);
  }
}

constexpr double factorial(int n) {
  double product = 1;
  for (int i = 2; i <= n; ++i) product *= i;
  return product;
}

DIPTYCH_PORTABLE double exponential(double x) {
  constexpr double beyondFloats = 110, rounder = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits.
  const double held = clamped(x, -beyondFloats, beyondFloats);
  const double doublings = fma(held, 1 / lnOfTwo, rounder);
  const double rest = fma(doublings - rounder, -lnOfTwo, held);
  const auto scale = bitCast<double>((bitCast<std::uint64_t>(doublings) + 1023) << 52);
  return scale * series<10>(rest, [](int k) { return 1 / factorial(k); });
}

/// From ln m = 2 atanh((m - 1) / (m + 1)), with m within sqrt 2 of 1. No float is subnormal as a double.
DIPTYCH_PORTABLE double logarithm(double x) {
  constexpr std::uint64_t one = 0x3FF0000000000000, rootOfHalf = 0x3FE6A09E667F3BCD, twoToThe52 = 0x4330000000000000;
  const auto bits = bitCast<std::uint64_t>(x);
  const std::uint64_t biasedExponent = (bits + (one - rootOfHalf)) >> 52;
  const auto mantissa = bitCast<double>(bits - (biasedExponent << 52) + one);
  const double exponent = bitCast<double>(biasedExponent | twoToThe52) - (0x1p52 + 1023);
  const double s = (mantissa - 1) / (mantissa + 1);
  const double value = fma(exponent, lnOfTwo, s * series<7>(s * s, [](int k) { return 2. / (2 * k + 1); }));
  const double atOrBelowZero = x == 0 ? -infinity : notANumber;
  return x > 0 ? (x == infinity ? x : value) : atOrBelowZero;
}

/// As C's, except that NaN always gives NaN.
DIPTYCH_PORTABLE double raised(double base, double exponent) {
  const double size = exponential(exponent * logarithm(fabs(base)));
  const double withSign = rint(exponent / 2) * 2 == exponent ? size : copysign(size, base);
  const double real = rint(exponent) == exponent ? withSign : base < 0 ? notANumber : size;
  return exponent == 0 && !isMissing(base) ? 1 : real;
}

/// An angle in turns, from -1/2 to 1/2. 1 / 2 pi comes in pieces of 29 bits, whose products with a float are exact, so
/// that whole turns drop out without a trace (Payne and Hanek).
DIPTYCH_PORTABLE double turnsOf(float radians) {
  constexpr std::array pieces{0x1.45f306dp-3,   0x1.9391054p-32,  0x1.4fe13abp-61, 0x1.d1f534dp-90,
                              0x1.b81b6c5p-119, 0x1.5993c40p-150, 0x1.c820ff2p-177};
  double turns = 0;
  repeat<pieces.size()>([&](int i) {
    const double part = radians * pieces[i];
    turns += part - rint(part);
  });
  return turns - rint(turns);
}

/// For turns from -1/2 to 1/2, by Taylor's series on a quarter turn.
DIPTYCH_PORTABLE double sine(double turns) {
  const double x = 2 * widePi * (fabs(turns) > 0.25 ? copysign(0.5, turns) - turns : turns);
  return x * series<7>(-x * x, [](int k) { return 1 / factorial(2 * k + 1); });
}

DIPTYCH_PORTABLE double cosine(double turns) { return sine(0.25 - fabs(turns)); }

/// atan2, by Taylor's series about the nearest multiple of 45 degrees.
DIPTYCH_PORTABLE double angleOf(double y, double x) {
  constexpr double tanOfEighthPi = 0.41421356237309503;
  const bool steep = fabs(y) > fabs(x);
  const double shorter = steep ? fabs(x) : fabs(y), longer = steep ? fabs(y) : fabs(x);
  const bool diagonal = shorter > tanOfEighthPi * longer;
  const double rise = diagonal ? shorter - longer : shorter, run = diagonal ? shorter + longer : longer;
  const double t = rise / (run == 0 ? 1 : run);
  const double angle = fma(t, series<11>(-t * t, [](int k) { return 1. / (2 * k + 1); }), diagonal ? widePi / 4 : 0);
  const double acute = steep ? widePi / 2 - angle : angle;
  return copysign(copysign(1., x) < 0 ? widePi - acute : acute, y);
}

}  // namespace diptych::kernels::detail
