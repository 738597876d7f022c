#pragma once

#include "kernels/runtime/strip.h"

// Functors for `forEachStrip`. Channels beyond `colours` are copied.
namespace diptych::kernels::detail {

struct Sharpen {
  View input, blurred, output;
  int colours;
  float amount, low, high;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    for (int channel = 0; channel < output.channels; ++channel) {
      auto values = loadStrip(strip, input, channel);
      if (channel < colours) {
        const auto blur = loadStrip(strip, blurred, channel);
        strip.forEach(
            [&](int i, int) { values[i] = clamped(fmaf(amount, values[i] - blur[i], values[i]), low, high); });
      }
      storeStrip(strip, output, channel, values);
    }
  }
};

struct Erase {
  View input, output;
  int colours;
  Box box;
  float value;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    for (int channel = 0; channel < output.channels; ++channel) {
      auto values = loadStrip(strip, input, channel);
      if (channel < colours && box.contains(box.begin[0], strip.y, strip.z)) {
        strip.forEach([&](int i, int x) {
          const bool erased = strip.x + x >= box.begin[0] && strip.x + x < box.end[0] && !isMissing(values[i]);
          values[i] = erased ? value : values[i];
        });
      }
      storeStrip(strip, output, channel, values);
    }
  }
};

/// Multiplies by 2 to the power of a cubic in x, y and z, each of which runs from -1 to 1 across the grid.
struct SmoothGain {
  static constexpr int terms = 4;
  using Cubic = std::array<float, terms>;

  View input, output;
  int colours;
  Float3 centre, perCell;
  std::array<std::array<Cubic, terms>, terms> coefficients;  ///< By the powers of x, y and z.
  float low, high;

  DIPTYCH_PORTABLE static float valueOf(const Cubic& c, float at) { return polynomial(at, c[0], c[1], c[2], c[3]); }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const auto place = [&](int axis, int index) { return (static_cast<float>(index) - centre[axis]) * perCell[axis]; };
    Cubic alongX{}, alongY{};
    for (int i = 0; i < terms; ++i) {
      for (int j = 0; j < terms; ++j) alongY[j] = valueOf(coefficients[i][j], place(2, strip.z));
      alongX[i] = valueOf(alongY, place(1, strip.y));
    }
    Lanes<float, S> gains{};
    strip.forEach([&](int i, int x) { gains[i] = power2(valueOf(alongX, place(0, strip.x + x))); });
    for (int channel = 0; channel < output.channels; ++channel) {
      auto values = loadStrip(strip, input, channel);
      if (channel < colours) strip.forEach([&](int i, int) { values[i] = clamped(values[i] * gains[i], low, high); });
      storeStrip(strip, output, channel, values);
    }
  }
};

/// Reduces `count` values, `pitch` apart, to one. `input` starts at the output's own cell.
struct Project {
  enum class Mode { max, min, mean, sum };
  View input, output;
  std::int64_t pitch, count;
  Mode mode;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Codec codec = input.codec;
    const bool adds = mode == Mode::mean || mode == Mode::sum;
    const double sign = mode == Mode::min ? -1 : 1, scale = sign * codec.scale, shift = sign * codec.offset;
    for (int channel = 0; channel < output.channels; ++channel) {
      Lanes<double, S> results{}, known{};
      strip.forEach([&](int i, int) { results[i] = adds ? 0 : -infinity; });
      withType(codec.type, [&](auto zero) {
        const auto* stored = input.as<decltype(zero)>() + input.offset(strip.x, strip.y, strip.z) + channel;
        for (std::int64_t k = 0; k < count; ++k) {
          strip.forEach([&](int i, int x) {
            const double value = codec.unscaled(stored[k * pitch + std::int64_t{x} * input.channels]) * scale + shift;
            const double sum = results[i] + (isMissing(value) ? 0 : value), peak = larger(results[i], value);
            results[i] = adds ? sum : peak;
            known[i] += isMissing(value) ? 0 : 1;
          });
        }
      });
      strip.forEach([&](int i, int x) {
        const double result = mode == Mode::mean ? results[i] / known[i] : sign * results[i];
        output.store(output.offset(strip.x + x, strip.y, strip.z) + channel, known[i] > 0 ? result : notANumber);
      });
    }
  }
};

/// The displacements of a homography from output cells to source cells, as a field of four plain floats.
struct PerspectiveField {
  using Matrix = std::array<std::array<double, 3>, 3>;
  /// Below this a position lies at or beyond the horizon.
  static constexpr double leastDepth = 1e-6;

  View output;
  Matrix matrix;
  std::array<double, 2> size;

  DIPTYCH_PORTABLE double row(int index, double x, double y) const {
    return matrix[index][0] * x + matrix[index][1] * y + matrix[index][2];
  }
  /// Held within one grid's length of the grid.
  DIPTYCH_PORTABLE double source(int axis, double x, double y) const {
    const double depth = row(2, x, y), room = size[axis] + 4;
    return depth < leastDepth ? -room : clamped(row(axis, x, y) / depth, -room, 2 * room);
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    strip.forEach([&](int, int offset) {
      const int x = strip.x + offset;
      float* vector = output.as<float>() + output.offset(x, strip.y, strip.z);
      vector[0] = static_cast<float>(source(0, x, strip.y) - x);
      vector[1] = static_cast<float>(source(1, x, strip.y) - strip.y);
      vector[2] = vector[3] = 0;
    });
  }
};

}  // namespace diptych::kernels::detail
