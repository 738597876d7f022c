#pragma once

#include <vector>

#include "kernels/runtime/run.h"
#include "kernels/runtime/stream.h"

namespace diptych::kernels::detail {

struct RingSample {
  int x, y;  ///< From the cell.
  float weight;
};

/// The weighted mean, over the valid samples, of how far each lies below an observer's eyes, in heights of the
/// observer. `scale` turns a difference of values into those. `heights` is as for `findHorizons`.
void findDominance(Stream& stream, const View& heights, const View& output, const std::vector<RingSample>& samples,
                   float scale);

struct DominanceCell {
  View heights, output;
  const RingSample* samples;
  int sampleCount;
  float scale;

  template <class R>
  DIPTYCH_PORTABLE void compute(const R& run) const {
    const auto [x, y, z] = run.first;
    const float* __restrict__ centre = heights.as<float>() + heights.offset(x, y, z);
    typename R::template Each<float> sum, weights;
    run.forEach([&](int i) { sum[i] = weights[i] = 0; });
    for (int k = 0; k < sampleCount; ++k) {
      const RingSample sample = samples[k];
      const float* __restrict__ others = centre + sample.y * heights.rowPitch + sample.x;
      run.forEach([&](int i) {
        const float drop = fmaf(centre[i] - others[i], scale, 1);
        sum[i] = fmaf(positivePart(drop), sample.weight, sum[i]);
        weights[i] += isMissing(drop) ? 0 : sample.weight;
      });
    }
    const std::int64_t first = output.offset(x, y, z);
    run.forEach([&](int i) { output.store(first + i, weights[i] > 0 ? sum[i] / weights[i] : notANumber); });
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const { compute(Run<2, 1, 0>{{x, y, z}}); }
};

}  // namespace diptych::kernels::detail
