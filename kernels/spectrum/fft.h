#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace diptych::kernels {

/// Stockham's FFT for any length, of several lines at once so that every loop vectorises across them. A prime factor
/// p costs p operations a value, so a length with large ones becomes a convolution of a power of two (Bluestein).
template <class Real, int lines>
class Fft {
 public:
  struct Value {
    std::array<Real, lines> real, imaginary;
  };

  explicit Fft(int length)
      : length_(isAwkward(length) ? static_cast<int>(std::bit_ceil(2U * length - 1)) : length), roots_(length_) {
    for (int k = 0; k < length_; ++k) roots_[k] = std::polar(1., -2 * std::numbers::pi * k / length_);
    if (length_ != length) makeChirp(length);
  }

  /// Unscaled. `spare` is as long as `values`, and is overwritten.
  void forward(std::vector<Value>& values, std::vector<Value>& spare) const {
    if (chirp_.empty()) return stages(values, spare);
    for (std::size_t n = 0; n < chirp_.size(); ++n) values[n] = multiplyAdd(values[n], chirp_[n]);
    values.resize(length_);
    spare.resize(length_);
    stages(values, spare);
    for (int k = 0; k < length_; ++k) values[k] = swapped(multiplyAdd(values[k], chirpSpectrum_[k]));
    stages(values, spare);
    values.resize(chirp_.size());
    spare.resize(chirp_.size());
    for (std::size_t k = 0; k < chirp_.size(); ++k) values[k] = multiplyAdd(swapped(values[k]), chirp_[k]);
  }

  static Value multiplyAdd(const Value& value, std::complex<Real> by, Value sum = {}) {
    for (int i = 0; i < lines; ++i) {
      sum.real[i] = std::fma(value.real[i], by.real(), std::fma(value.imaginary[i], -by.imag(), sum.real[i]));
      sum.imaginary[i] = std::fma(value.real[i], by.imag(), std::fma(value.imaginary[i], by.real(), sum.imaginary[i]));
    }
    return sum;
  }

 private:
  static bool isAwkward(int length) {
    constexpr int largestQuickFactor = 200;
    for (int factor = 2; factor <= largestQuickFactor && length > 1; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    return length > 1;
  }

  /// Before and after a forward transform, this makes it the inverse.
  static Value swapped(const Value& value) { return {value.imaginary, value.real}; }

  /// exp(-pi i n^2 / length), and the spectrum of its conjugate over all lags.
  void makeChirp(std::int64_t length) {
    using Exact = Fft<double, 1>;
    std::vector<typename Exact::Value> lags(length_), spare(length_);
    for (std::int64_t n = 0; n < length; ++n) {
      const std::complex<double> turn = std::polar(1., -std::numbers::pi * (n * n % (2 * length)) / length);
      chirp_.emplace_back(turn);
      lags[n] = lags[(length_ - n) % length_] = {{turn.real() / length_}, {-turn.imag() / length_}};
    }
    Exact(length_).forward(lags, spare);
    for (const auto& gain : lags) chirpSpectrum_.emplace_back(gain.real[0], gain.imaginary[0]);
  }

  void stages(std::vector<Value>& values, std::vector<Value>& spare) const {
    for (int rest = length_, stride = 1; rest > 1;) {
      int radix = rest % 4 == 0 ? 4 : 2;
      while (rest % radix != 0) ++radix;
      rest /= radix;
      stage(values.data(), spare.data(), radix, rest, stride);
      stride *= radix;
      std::swap(values, spare);
    }
  }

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

  int length_;  ///< Of the stages.
  std::vector<std::complex<Real>> roots_, chirp_, chirpSpectrum_;
};

}  // namespace diptych::kernels
