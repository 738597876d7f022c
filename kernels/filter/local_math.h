#pragma once

#include "kernels/filter/plane.h"

namespace diptych::kernels::detail {

struct Bilateral {
  struct Tap {
    std::int64_t offset;
    float exponent;  ///< Of 2, for its distance.
  };
  /// Smaller weights change no float, and would make denormal numbers, which are slow.
  static constexpr float leastExponent = -40;

  Plane<float> values;
  const Tap* taps;
  int tapCount;
  float perValue;  ///< A difference times this, squared, is taken from the exponent.
  View output;
  int channel;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const float* centre = values.at(strip);
    Lanes<float, S> sums{}, totals{};
    for (int k = 0; k < tapCount; ++k) {
      const Tap tap = taps[k];
      strip.forEach([&](int i, int x) {
        const float difference = centre[tap.offset + x] - centre[x], scaled = difference * perValue;
        const float exponent = fmaf(-scaled, scaled, tap.exponent), weight = power2(exponent);
        const bool counts = exponent > leastExponent;
        sums[i] = fmaf(weight, counts ? difference : 0, sums[i]);
        totals[i] += counts ? weight : 0;
      });
    }
    // The cell itself weighs 1, unless it is not finite.
    strip.forEach([&](int i, int x) { sums[i] = centre[x] + sums[i] / larger(totals[i], 1.F); });
    storeStrip(strip, output, channel, sums);
  }
};

/// From the minima of `span` cells along x, makes those of twice as many in the next copy of the plane.
struct DoubleSpans {
  Plane<int> minima;
  int span;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    int* row = minima.at(strip);
    Lanes<int, S> lowest{};
    strip.forEach([&](int i, int x) { lowest[i] = smaller(row[x], row[x + span]); });
    row += minima.box.cells();
    strip.forEach([&](int i, int x) { row[x] = lowest[i]; });
  }
};

/// Each row of a ball is covered by two spans.
struct LowestInBall {
  struct alignas(16) Chord {
    std::int64_t firstSpan;
    int toSecondSpan;
    short y, z;
  };

  Plane<int> minima;
  Ranking ranking;
  const Chord* chords;
  int chordCount;
  View output;
  int channel;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int* centre = minima.at(strip);
    Lanes<int, S> lowest{};
    strip.forEach([&](int i, int x) { lowest[i] = centre[x]; });
    for (int k = 0; k < chordCount; ++k) {
      const Chord chord = chords[k];
      if (!minima.box.contains(strip.x, strip.y + chord.y, strip.z + chord.z)) continue;
      const int *first = centre + chord.firstSpan, *second = first + chord.toSecondSpan;
      strip.forEach([&](int i, int x) { lowest[i] = smaller(lowest[i], smaller(first[x], second[x])); });
    }
    Lanes<float, S> values{};
    strip.forEach([&](int i, int x) {
      const int rank = lowest[i];
      values[i] = ranking.valueOf(centre[x] == Ranking::missing ? Ranking::missing : rank);
    });
    storeStrip(strip, output, channel, values);
  }
};

/// A filter along one axis that is symmetric, or with a `sign` of -1 antisymmetric. Only x has its border written out.
struct FilterPairs {
  Plane<float> input, output;
  int axis, size, radius;
  const float* weights;  ///< From the centre outwards.
  float sign;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const float* centre = input.at(strip);
    const int index = axis == 1 ? strip.y : strip.z;
    const auto tap = [&](int step) {
      return centre +
             (axis == 0 ? step : beyondBorder(index + step, size, Border::reflect) - index) * input.pitch(axis);
    };
    Lanes<float, S> sums{};
    for (int k = radius; k > 0; --k) {
      const float *before = tap(-k), *after = tap(k), weight = weights[k];
      strip.forEach([&](int i, int x) { sums[i] = fmaf(weight, fmaf(sign, before[x], after[x]), sums[i]); });
    }
    const float weight = weights[0];
    strip.forEach([&](int i, int x) { sums[i] = fmaf(weight, centre[x], sums[i]); });
    float* filtered = output.at(strip);
    strip.forEach([&](int i, int x) { filtered[x] = sums[i]; });
  }
};

/// The length of up to three derivatives. With nodata, each is that of the quotient of the blurred values and weights.
struct GradientLength {
  /// The blur, and then its derivatives, as copies of one plane. Without nodata the blur and the weights are left out.
  Plane<float> values, weights;
  int axes;
  Float3 perLength;
  View input, output;
  int channel;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    Lanes<float, S> squares{};
    const float* value = values.at(strip);
    for (int k = 0; k < axes; ++k) {
      const std::int64_t slope = (k + 1) * values.box.cells();
      const float scale = perLength[k];
      const auto add = [&](int i, float change) { squares[i] = fmaf(change * scale, change * scale, squares[i]); };
      if (weights.data == nullptr) {
        strip.forEach([&](int i, int x) { add(i, value[slope + x]); });
        continue;
      }
      const float* weight = weights.at(strip);
      strip.forEach(
          [&](int i, int x) { add(i, (value[slope + x] - value[x] / weight[x] * weight[slope + x]) / weight[x]); });
    }
    const auto own = loadStrip(strip, input, channel);
    strip.forEach([&](int i, int) {
      const float length = sqrtf(squares[i]);
      squares[i] = isMissing(own[i]) ? notANumber : length;
    });
    storeStrip(strip, output, channel, squares);
  }
};

}  // namespace diptych::kernels::detail
