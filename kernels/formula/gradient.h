#pragma once

#include "kernels/terrain/neighbourhood_math.h"

namespace diptych::kernels::detail {

/// The gradient that `slope` works from, with its rules for edges and nodata, for the first channels of the heights.
/// The output is plain floats: the eastward gradient of each channel, and then the northward ones.
struct GradientCell {
  View heights, output;
  TerrainParameters given;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int channels = output.channels / 2;
    const GroundMetric metric = metricOfRow(output, y, given);
    float* result = output.as<float>() + output.offset(x, y, z);
    for (int channel = 0; channel < channels; ++channel) {
      Gradient gradient = quickGradient(x, y, z, channel, metric);
      if (isMissing(gradient.p)) gradient = carefulGradient(x, y, z, channel, metric);
      result[channel] = gradient.p;
      result[channels + channel] = gradient.q;
    }
  }

 private:
  /// NaN unless all nine cells have values.
  DIPTYCH_PORTABLE Gradient quickGradient(int x, int y, int z, int channel, const GroundMetric& metric) const {
    constexpr Gradient none{notANumber, notANumber};
    if (x == 0 || y == 0 || x == given.width - 1 || y == given.height - 1) return none;
    return withType(heights.codec.type, [&]<class T>(T) {
      const T* centre = heights.as<T>() + heights.offset(x, y, z) + channel;
      const auto at = [&](std::int64_t dx, std::int64_t dy) {
        return heights.codec.unscaled(centre[dx * heights.channels + dy * heights.rowPitch]);
      };
      const Window<RealFor<T>> window{at(-1, -1), at(0, -1), at(1, -1), at(-1, 0), at(0, 0),
                                      at(1, 0),   at(-1, 1), at(0, 1),  at(1, 1)};
      return isMissing(window.e) ? none : gradientOf(window, metric, given);
    });
  }

  DIPTYCH_PORTABLE Gradient carefulGradient(int x, int y, int z, int channel, const GroundMetric& metric) const {
    View band = heights;
    band.data += std::int64_t{channel} * bytesOf(heights.codec.type);
    if (isMissing(band.loadUnscaled(band.offset(x, y, z)))) return {notANumber, notANumber};
    const Window<float> window = mendedWindow(band, x, y, z, given);
    return isMissing(window.e) ? Gradient{notANumber, notANumber} : gradientOf(window, metric, given);
  }
};

}  // namespace diptych::kernels::detail
