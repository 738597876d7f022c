#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "kernels/runtime/portable.h"

// An FFT in place for powers of two, small enough to run within another kernel. The spectrum is left in bit-reversed
// order, which a convolution does not mind. `T` is a float, or several lines side by side.
namespace diptych::kernels::detail {

template <class T>
struct alignas(2 * alignof(T)) Complex {
  T real, imaginary;

  friend DIPTYCH_PORTABLE Complex operator+(const Complex& a, const Complex& b) {
    return {a.real + b.real, a.imaginary + b.imaginary};
  }
  friend DIPTYCH_PORTABLE Complex operator-(const Complex& a, const Complex& b) {
    return {a.real - b.real, a.imaginary - b.imaginary};
  }
  template <class Factor>
  DIPTYCH_PORTABLE Complex times(const Complex<Factor>& by) const {
    return {real * by.real - imaginary * by.imaginary, real * by.imaginary + imaginary * by.real};
  }
  DIPTYCH_PORTABLE Complex timesConjugate(const Complex<float>& by) const {
    return {real * by.real + imaginary * by.imaginary, imaginary * by.real - real * by.imaginary};
  }
  DIPTYCH_PORTABLE Complex plusI(const Complex& b) const { return {real - b.imaginary, imaginary + b.real}; }
  DIPTYCH_PORTABLE Complex minusI(const Complex& b) const { return {real + b.imaginary, imaginary - b.real}; }
};

/// exp(-2 pi i k / length).
inline std::vector<Complex<float>> rootsOfUnity(int length) {
  std::vector<Complex<float>> roots(length);
  for (int k = 0; k < length; ++k) {
    const double angle = -2 * std::numbers::pi * k / length;
    roots[k] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  }
  return roots;
}

/// Where frequency `k` lies after `Butterflies::forward`.
inline int bitReversed(int k, int length) {
  int reversed = 0;
  for (int bit = 1; bit < length; bit *= 2) reversed = 2 * reversed + ((k & bit) != 0 ? 1 : 0);
  return reversed;
}

/// Runs `body(i)` for each i below `count`, in turn. A GPU's block has one that shares them among its threads.
struct InTurn {
  template <class Body>
  void operator()(int count, const Body& body) const {
    for (int i = 0; i < count; ++i) body(i);
  }
};

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): offsets within one line fit 32 bits
template <class Each>
struct Butterflies {
  const Complex<float>* roots;
  int length;
  Each each;

  template <class T>
  DIPTYCH_PORTABLE void forward(Complex<T>* line) const {
    for (int quarter = length / 4, stride = 1; quarter > 0; quarter /= 4, stride *= 4) {
      each(length / 4, [&](int i) {
        const int j = i & (quarter - 1), turn = j * stride;
        Complex<T>* v = line + (4 * (i - j) + j);
        const Complex<T> evenSum = v[0] + v[2 * quarter], evenDifference = v[0] - v[2 * quarter];
        const Complex<T> oddSum = v[quarter] + v[3 * quarter], oddDifference = v[quarter] - v[3 * quarter];
        v[0] = evenSum + oddSum;
        v[quarter] = (evenSum - oddSum).times(roots[2 * turn]);
        v[2 * quarter] = evenDifference.minusI(oddDifference).times(roots[turn]);
        v[3 * quarter] = evenDifference.plusI(oddDifference).times(roots[3 * turn]);
      });
    }
    pairs(line);
  }

  /// Unscaled.
  template <class T>
  DIPTYCH_PORTABLE void inverse(Complex<T>* line) const {
    pairs(line);
    for (int quarter = isPowerOfFour() ? 1 : 2; quarter < length; quarter *= 4) {
      const int stride = length / 4 / quarter;
      each(length / 4, [&](int i) {
        const int j = i & (quarter - 1), turn = j * stride;
        Complex<T>* v = line + (4 * (i - j) + j);
        const Complex<T> a = v[0], b = v[quarter].timesConjugate(roots[2 * turn]);
        const Complex<T> c = v[2 * quarter].timesConjugate(roots[turn]);
        const Complex<T> d = v[3 * quarter].timesConjugate(roots[3 * turn]);
        v[0] = (a + b) + (c + d);
        v[quarter] = (a - b).plusI(c - d);
        v[2 * quarter] = (a + b) - (c + d);
        v[3 * quarter] = (a - b).minusI(c - d);
      });
    }
  }

  /// The gains are in bit-reversed order, and already divided by the length.
  template <bool transposed, class T>
  DIPTYCH_PORTABLE void convolve(Complex<T>* line, const Complex<float>* gains) const {
    forward(line);
    each(length, [&](int k) { line[k] = transposed ? line[k].timesConjugate(gains[k]) : line[k].times(gains[k]); });
    inverse(line);
  }

  DIPTYCH_PORTABLE bool isPowerOfFour() const { return (length & 0x55555555) != 0; }

  /// The stage of two that is left over from those of four.
  template <class T>
  DIPTYCH_PORTABLE void pairs(Complex<T>* line) const {
    if (isPowerOfFour()) return;
    each(length / 2, [&](int i) {
      const Complex<T> a = line[2 * i], b = line[2 * i + 1];
      line[2 * i] = a + b;
      line[2 * i + 1] = a - b;
    });
  }
};
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

}  // namespace diptych::kernels::detail
