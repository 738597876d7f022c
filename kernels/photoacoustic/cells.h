#pragma once

#include "kernels/runtime/view.h"

// Functors for `forEachCell`.
namespace diptych::kernels {

/// Run it over one cell of each trace. The input holds whole traces.
struct RemoveMean {
  View input, output;

  DIPTYCH_PORTABLE void operator()(int /*x*/, int y, int z) const {
    const std::int64_t trace = input.offset(0, y, z);
    double sum = 0;
    for (int x = 0; x < input.box.end[0]; ++x) sum += input.load(trace + x);
    const double mean = sum / input.box.end[0];
    for (int x = output.box.begin[0]; x < output.box.end[0]; ++x)
      output.store(output.offset(x, y, z), input.load(trace + x) - mean);
  }
};

/// Xu and Wang's 2 (p - t dp/dt), by central differences, and one-sided ones at the ends of the input.
struct UniversalTerm {
  View input, output;
  float firstSampleDelay = 0;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int before = input.box.hold(0, x - 1), after = input.box.hold(0, x + 1);
    const float rise = input.load(input.offset(after, y, z)) - input.load(input.offset(before, y, z));
    const float slope = after - before == 2 ? 0.5F * rise : rise;
    output.store(output.offset(x, y, z), 2 * fmaf(-x - firstSampleDelay, slope, input.load(input.offset(x, y, z))));
  }
};

/// output = weight * input, plus what the output held if it `adds`.
struct AddWeighted {
  View input, output;
  float weight;
  bool adds;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    for (int channel = 0; channel < output.channels; ++channel) {
      const std::int64_t at = output.offset(x, y, z) + channel;
      output.store(at, fmaf(weight, input.load(input.offset(x, y, z) + channel), adds ? output.load(at) : 0));
    }
  }
};

struct ToDecibels {
  View input, output;
  float inverseReference, floor;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    constexpr float decibelsPerDoubling = 6.0205999133F;
    for (int channel = 0; channel < output.channels; ++channel) {
      const float ratio = fabsf(input.load(input.offset(x, y, z) + channel)) * inverseReference;
      // The reference is the largest finite value, and an infinite one is as bright.
      const float decibels =
          ratio < infinity ? larger(decibelsPerDoubling * logarithm2(larger(ratio, 1e-30F)), floor) : 0;
      output.store(output.offset(x, y, z) + channel, isMissing(ratio) ? ratio : decibels);
    }
  }
};

/// One weighted sum over a frame's wavelengths; or its ratio to a second, where that exceeds a threshold.
struct Unmix {
  struct Term {
    std::int64_t layerOffset;  ///< From the input's own layer, in values.
    float weight, divisorWeight;
  };
  View input, output;
  const Term* terms;
  int termCount;
  bool divides;
  float threshold;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    float sum = 0, divisor = 0;
    for (int i = 0; i < termCount; ++i) {
      const float value = input.load(input.offset(x, y, z) + terms[i].layerOffset);
      sum = fmaf(terms[i].weight, value, sum);
      divisor = fmaf(terms[i].divisorWeight, value, divisor);
    }
    output.store(output.offset(x, y, z), !divides                               ? sum
                                         : divisor >= threshold && divisor != 0 ? sum / divisor
                                                                                : notANumber);
  }
};

namespace detail {

/// Keeps the samples from `first` to `last`, rising and falling within them as a raised cosine.
struct Gate {
  View input, output;
  int axis;
  float first, last, taper;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int sample = axis == 0 ? x : z;
    const float inside = smaller(sample - first, last - sample);
    const float rise = inside >= taper ? 1 : sineOfTurns(0.25F * quotient(inside, taper));
    output.store(output.offset(x, y, z), inside < 0 ? 0 : rise * rise * input.load(input.offset(x, y, z)));
  }
};

/// Row y of the output is row `rows[y]` of the input.
struct PickRows {
  View input, output;
  const int* rows;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    output.store(output.offset(x, y, z), input.load(input.offset(x, rows[y], z)));
  }
};

/// Least squares with no amount below 0. The solution is the plain one for some of the absorbers, so it is the best of
/// those that have no negative amount.
struct UnmixNonNegative {
  static constexpr int mostAbsorbers = 8;
  View input, output;
  const std::int64_t* layerOffsets;  ///< Of each wavelength from the input's own layer, in values.
  const double* spectra;             ///< [absorber][wavelength].
  /// For each choice of absorbers: the inverse of the products of their spectra, with 0 for the others.
  const double* inverses;
  int wavelengths, absorbers;
  unsigned summed;  ///< The absorbers in the result, as bits.
  bool divides;     ///< By the sum of the first two, where that reaches the threshold.
  float threshold;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    std::array<double, mostAbsorbers> products{};
    for (int w = 0; w < wavelengths; ++w) {
      const double value = input.load(input.offset(x, y, z) + layerOffsets[w]);
      for (int a = 0; a < absorbers; ++a) products[a] += spectra[a * wavelengths + w] * value;
    }
    double mostExplained = 0, result = 0, divisor = 0;
    const double* inverse = inverses;
    for (int choice = 1; choice < 1 << absorbers; ++choice) {
      double explained = 0, least = 0, sum = 0, blood = 0;
      for (int a = 0; a < absorbers; ++a) {
        double amount = 0;
        for (int b = 0; b < absorbers; ++b) amount += *inverse++ * products[b];
        explained += amount * products[a];
        least = smaller(least, amount);
        sum += (summed >> a & 1) != 0 ? amount : 0;
        blood += a < 2 ? amount : 0;
      }
      if (least < 0 || explained <= mostExplained) continue;
      mostExplained = explained;
      result = sum;
      divisor = blood;
    }
    const bool hidden = isMissing(products[0]) || (divides && !(divisor >= threshold && divisor > 0));
    output.store(output.offset(x, y, z), hidden ? notANumber : static_cast<float>(divides ? result / divisor : result));
  }
};

}  // namespace detail
}  // namespace diptych::kernels
