#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>
#include <vector>

namespace diptych::kernels {

/// Stockham's FFT for any length, of several lines at once so that every loop vectorises across them. A prime factor
/// p costs p operations a value.
template <class Real, int lines>
class Fft {
 public:
  struct Value {
    std::array<Real, lines> real, imaginary;
  };

  explicit Fft(int length) : length_(length), roots_(length) {
    for (int k = 0; k < length; ++k) roots_[k] = std::polar(1., -2 * std::numbers::pi * k / length);
  }

  /// Unscaled. `spare` is as long as `values`, and is overwritten.
  void forward(std::vector<Value>& values, std::vector<Value>& spare) const {
    for (int rest = length_, stride = 1; rest > 1;) {
      int radix = rest % 4 == 0 ? 4 : 2;
      while (rest % radix != 0) ++radix;
      rest /= radix;
      stage(values.data(), spare.data(), radix, rest, stride);
      stride *= radix;
      std::swap(values, spare);
    }
  }

  static Value multiplyAdd(const Value& value, std::complex<Real> by, Value sum = {}) {
    for (int i = 0; i < lines; ++i) {
      sum.real[i] = std::fma(value.real[i], by.real(), std::fma(value.imaginary[i], -by.imag(), sum.real[i]));
      sum.imaginary[i] = std::fma(value.real[i], by.imag(), std::fma(value.imaginary[i], by.real(), sum.imaginary[i]));
    }
    return sum;
  }

 private:
  void stage(const Value* __restrict from, Value* __restrict to, int radix, int rest, int stride) const {
    const int gap = rest * stride;
    for (int group = 0; group < rest; ++group) {
      for (int k = 0; k < radix; ++k) {
        const std::complex<Real> twiddle = roots_[static_cast<std::size_t>(group) * k * stride];
        for (int q = 0; q < stride; ++q) {
          const Value* term = from + (q + stride * group);
          Value sum = *term;
          for (int j = 1, root = 0; j < radix; ++j) {
            root += k * gap - (root + k * gap >= length_ ? length_ : 0);
            sum = multiplyAdd(*(term += gap), roots_[root], sum);
          }
          to[q + stride * (radix * group + k)] = multiplyAdd(sum, twiddle);
        }
      }
    }
  }

  int length_;
  std::vector<std::complex<Real>> roots_;
};

}  // namespace diptych::kernels
