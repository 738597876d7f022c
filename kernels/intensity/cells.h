#pragma once

#include "kernels/runtime/philox.h"
#include "kernels/runtime/view.h"

// Functors for `forEachCell`.
namespace diptych::kernels {

/// Each output channel is a weighted sum of the input's. A weight of 0 ignores its channel, even if that is missing.
struct MixChannels {
  View input, output;
  const float* weights;  ///< On the device: [output channel][input channel].

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const float* weight = weights;
    for (int to = 0; to < output.channels; ++to) {
      float sum = 0;
      for (int from = 0; from < input.channels; ++from, ++weight) {
        if (*weight != 0) sum = fmaf(*weight, input.load(input.offset(x, y, z) + from), sum);
      }
      output.store(output.offset(x, y, z) + to, sum);
    }
  }
};

/// Four channels of standard normal plain floats that depend only on the key and the offset from an origin.
struct WhiteNoise {
  View output;
  Int3 origin;
  std::uint64_t key;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const std::array<float, 4> normal = toNormal(randomAt(x - origin[0], y - origin[1], z - origin[2], 0, key));
    float* cell = output.as<float>() + output.offset(x, y, z);
    for (int channel = 0; channel < 4; ++channel) cell[channel] = normal[channel];
  }
};

}  // namespace diptych::kernels
