#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "kernels/runtime/portable.h"

// Branch-free float functions that vectorise, each good to a few units in the last place.
namespace diptych::kernels {

constexpr float pi = 3.14159265358979F;
constexpr float halfPi = pi / 2;
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
DIPTYCH_PORTABLE bool isMissing(T value) {
  return value != value;  // NOLINT(misc-redundant-expression): true for NaN alone
}

template <class T>
DIPTYCH_PORTABLE T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
DIPTYCH_PORTABLE T larger(T a, T b) {
  return b > a ? b : a;
}

/// NaN stays NaN.
template <class T>
DIPTYCH_PORTABLE T clamped(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

#if __CUDA_ARCH__ >= 800
DIPTYCH_PORTABLE float clamped(float value, float low, float high) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(value) : "f"(low));
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(value) : "f"(high));
  return value;
}
#endif

template <class To, class From>
DIPTYCH_PORTABLE To bitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// Horner's rule; the constant term comes first.
template <class... Rest>
DIPTYCH_PORTABLE float polynomial(float x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return fmaf(polynomial(x, rest...), x, first);
  }
}

// One instruction each on a GPU, where they pass over a NaN; the CPU's fmaxf and fminf do not vectorise.
DIPTYCH_PORTABLE float largerNumber(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return larger(a, b);
#endif
}

DIPTYCH_PORTABLE float smallerNumber(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return smaller(a, b);
#endif
}

/// 0 for NaN.
DIPTYCH_PORTABLE float positivePart(float x) { return largerNumber(0, x); }

DIPTYCH_PORTABLE float mix(float from, float to, float share) { return fmaf(share, to - from, from); }

// The GPU's one-instruction roots and reciprocals are within 2 units in the last place; the exact ones cost ten.
DIPTYCH_PORTABLE float inverseRoot(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 / sqrtf(x);
#endif
}

DIPTYCH_PORTABLE float root(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return sqrtf(x);
#endif
}

DIPTYCH_PORTABLE float quotient(float a, float b) {
#ifdef __CUDA_ARCH__
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(b));
  return a * reciprocal;
#else
  return a / b;
#endif
}

/// The floor of |x| < 2^22, as an integer and as a float.
DIPTYCH_PORTABLE int floorOf(float x, float& floored) {
#ifdef __CUDA_ARCH__
  // Adding 1.5 * 2^23 leaves the integer in the low bits, and spares the slow conversion unit.
  const float shifted = __fadd_rd(x, 12582912.F);
  floored = shifted - 12582912.F;
  return __float_as_int(shifted) - 0x4B400000;
#else
  floored = floorf(x);
  return static_cast<int>(smaller(larger(-4194304.F, floored), 4194304.F));
#endif
}

/// For x in [0, 1]: Abramowitz and Stegun 4.4.49.
DIPTYCH_PORTABLE float arctanOfFraction(float x) {
  return x * polynomial(x * x, 1.F, -0.3333314528F, 0.1999355085F, -0.1420889944F, 0.1065626393F, -0.0752896400F,
                        0.0429096138F, -0.0161657367F, 0.0028662257F);
}

/// atan(sqrt(square)).
DIPTYCH_PORTABLE float arctanOfRoot(float square) {
  const float inverse = inverseRoot(square + 1e-36F);
  const float angle = arctanOfFraction(square > 1 ? inverse : square * inverse);
  return square > 1 ? halfPi - angle : angle;
}

/// The angle of (x, |y|), from 0 to pi; 0 at the origin.
DIPTYCH_PORTABLE float unsignedAngle(float y, float x) {
  const float across = fabsf(y), along = fabsf(x);
  const bool steep = across > along;
  const float angle = arctanOfFraction(quotient(steep ? along : across, (steep ? across : along) + 1e-36F));
  const float acute = steep ? halfPi - angle : angle;
  return x < 0 ? pi - acute : acute;
}

DIPTYCH_PORTABLE float arctan(float x) { return copysignf(unsignedAngle(x, 1), x); }

/// sin(2 pi turns), by Taylor's series on a quarter turn.
DIPTYCH_PORTABLE float sineOfTurns(float turns) {
  const float centred = turns - rintf(turns);
  const float x = 2 * pi * (fabsf(centred) > 0.25F ? copysignf(0.5F, centred) - centred : centred);
  return x * polynomial(x * x, 1.F, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880, -1.F / 39916800);
}

/// For normal x > 0, from ln m = 2 atanh((m - 1) / (m + 1)) with m within sqrt 2 of 1.
DIPTYCH_PORTABLE float logarithm2(float x) {
  const int exponent = (bitCast<int>(x) - 0x3F3504F3) >> 23;
  const auto mantissa = bitCast<float>(bitCast<int>(x) - exponent * (1 << 23));
  const float s = quotient(mantissa - 1, mantissa + 1);
  return fmaf(s * 2.8853900818F, polynomial(s * s, 1.F, 1.F / 3, 1.F / 5, 1.F / 7, 1.F / 9), exponent);
}

/// 2^x, with x held to -126..127.
DIPTYCH_PORTABLE float power2(float x) {
  const float held = x > -126 ? smaller(x, 127.F) : -126.F;
  const float whole = rintf(held);
  const float rest = (held - whole) * 0.69314718056F;
  return bitCast<float>((static_cast<int>(whole) + 127) << 23) *
         polynomial(rest, 1.F, 1.F, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040);
}

}  // namespace diptych::kernels
