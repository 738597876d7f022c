#include "kernels/spectrum/self_convolution.h"

#include <algorithm>
#include <bit>

#include "kernels/spectrum/butterflies.h"
#include "kernels/spectrum/floats.h"

namespace diptych::kernels::detail {
namespace {

constexpr std::size_t together = 8;
using Columns = Complex<Floats<together>>;

/// A square in strips of columns, each strip being one line for the FFT.
struct Square {
  std::size_t side;
  std::vector<Columns> strips = std::vector<Columns>(side * side / together);

  Complex<float> at(std::size_t x, std::size_t y) const {
    const Columns& row = strips[x / together * side + y];
    return {row.real.lanes[x % together], row.imaginary.lanes[x % together]};
  }

  void set(std::size_t x, std::size_t y, Complex<float> value) {
    Columns& row = strips[x / together * side + y];
    row.real.lanes[x % together] = value.real;
    row.imaginary.lanes[x % together] = value.imaginary;
  }

  void transpose() {
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < y; ++x) {
        const Complex<float> below = at(x, y);
        set(x, y, at(y, x));
        set(y, x, below);
      }
    }
  }
};

DIPTYCH_VECTORISED void convolveWithItself(Square& square, const Butterflies<InTurn>& fft) {
  const auto eachStrip = [&](const auto& work) {
    for (std::size_t first = 0; first < square.strips.size(); first += square.side) work(&square.strips[first]);
  };
  eachStrip([&](Columns* line) { fft.forward(line); });
  square.transpose();
  eachStrip([&](Columns* line) {
    fft.forward(line);
    for (std::size_t k = 0; k < square.side; ++k) line[k] = line[k].times(line[k]);
    fft.inverse(line);
  });
  square.transpose();
  eachStrip([&](Columns* line) { fft.inverse(line); });
}

}  // namespace

std::vector<float> selfConvolutionPower(const float* planes, int width, int height) {
  Square square{std::bit_ceil(std::max<std::size_t>({together, std::size_t{2} * width, std::size_t{2} * height}))};
  const std::size_t cells = static_cast<std::size_t>(width) * height;
  for (std::size_t i = 0; i < cells; ++i) square.set(i % width, i / width, {planes[i], planes[cells + i]});
  const std::vector<Complex<float>> roots = rootsOfUnity(square.side);
  convolveWithItself(square, {roots.data(), static_cast<int>(square.side)});

  std::vector<float> power;
  power.reserve(square.side * square.side);
  const float scale = 1.F / (square.side * square.side);
  for (const Columns& row : square.strips) {
    const Floats<together> real = row.real * scale, imaginary = row.imaginary * scale;
    for (std::size_t i = 0; i < together; ++i) power.push_back((real * real + imaginary * imaginary).lanes[i]);
  }
  return power;
}

}  // namespace diptych::kernels::detail
