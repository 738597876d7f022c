#pragma once

#include "kernels/runtime/math.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

// Functors for `forEachCell` that keep what a float would round away.

DIPTYCH_PORTABLE double loadExactly(const View& view, std::int64_t at) {
  return view.codec.isScaled ? view.load(at) : view.loadUnscaled(at);
}

/// For each channel of each stretch of a row: the count, the mean, the squared deviations from it, and the extremes.
struct RowMoments {
  static constexpr int stretch = 256, fields = 5;
  View input, output;
  bool skipsZeros;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int first = x * stretch, count = smaller(stretch, input.box.end[0] - first);
    double* moments = output.as<double>() + output.offset(x, y, z);
    for (int c = 0; c < input.channels; ++c, moments += fields) {
      double valid = 0, origin = 0, sum = 0, squares = 0, low = infinity, high = -infinity;
      for (int i = 0; i < count; ++i) {
        const double value = loadExactly(input, input.offset(first + i, y, z) + c);
        if (!(fabs(value) < infinity) || (skipsZeros && value == 0)) continue;
        if (valid++ == 0) origin = value;
        sum += value - origin;
        squares += (value - origin) * (value - origin);
        low = fmin(low, value);
        high = fmax(high, value);
      }
      const double shift = valid > 0 ? sum / valid : 0;
      moments[0] = valid;
      moments[1] = origin + shift;
      moments[2] = squares - sum * shift;
      moments[3] = low;
      moments[4] = high;
    }
  }
};

/// Adds a share of the input to a float64 output, or starts it with one.
struct AddShare {
  View input, output;
  double share;
  bool adds;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    double* sum = output.as<double>() + output.offset(x, y, z);
    for (int c = 0; c < output.channels; ++c)
      sum[c] = (adds ? sum[c] : 0) + share * loadExactly(input, input.offset(x, y, z) + c);
  }
};

struct PickChannels {
  View input, output;
  const int* channels;  ///< On the device: one for each of the output's.

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    for (int c = 0; c < output.channels; ++c)
      output.store(output.offset(x, y, z) + c, loadExactly(input, input.offset(x, y, z) + channels[c]));
  }
};

}  // namespace diptych::kernels::detail
