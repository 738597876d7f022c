#pragma once

#include "kernels/photoacoustic/projector.h"
#include "kernels/runtime/philox.h"

// Functors for `forEachCell`.
namespace diptych::kernels::detail {

struct SeededNoise {
  View output;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    output.as<float>()[output.offset(x, y, z)] = static_cast<int>(randomAt(x, y, z, 0, 1)[0]) * 0x1p-31F;
  }
};

/// The sums of the squares in the columns of some rows. Run it over x and the number of that group of rows.
struct SquaresOfColumns {
  static constexpr int rowsTogether = 16;
  const float* values;
  int width, height;
  double* sums;

  DIPTYCH_PORTABLE void operator()(int x, int group, int /*z*/) const {
    double sum = 0;
    for (int y = group * rowsTogether; y < smaller(height, (group + 1) * rowsTogether); ++y) {
      const double value = values[static_cast<std::size_t>(y) * width + x];
      sum += value * value;
    }
    sums[static_cast<std::size_t>(group) * width + x] = sum;
  }
};

/// Puts windows back where they lie in their traces, with zeros around them.
struct WindowsToTraces {
  const TraceWindow* windows;
  const float* values;
  int windowLength;
  View output;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int sample = x - windows[y].first;
    const bool inside = sample >= 0 && sample < windowLength;
    output.store(output.offset(x, y, z), inside ? values[static_cast<std::size_t>(y) * windowLength + sample] : 0);
  }
};

}  // namespace diptych::kernels::detail
