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

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int before = input.box.hold(0, x - 1), after = input.box.hold(0, x + 1);
    const float rise = input.load(input.offset(after, y, z)) - input.load(input.offset(before, y, z));
    const float slope = after - before == 2 ? 0.5F * rise : rise;
    output.store(output.offset(x, y, z), 2 * fmaf(-x, slope, input.load(input.offset(x, y, z))));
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

}  // namespace diptych::kernels
