#pragma once

#include "kernels/runtime/run.h"

namespace diptych::kernels::detail {

struct CrossingStep {
  std::int64_t offset;
  int toNext;
  float share;
};

struct SunlitCell {
  View heights, output;
  const CrossingStep* steps;
  const float* rises;
  int stepCount, risesPerRow;
  float upward;

  /// A comparison with NaN is false, so what is missing casts no shadow.
  template <class R>
  DIPTYCH_PORTABLE void compute(const R& run) const {
    const auto [x, y, z] = run.first;
    const float* __restrict__ centre = heights.as<float>() + heights.offset(x, y, z);
    const float* risesOfRow = rises + std::int64_t{y - output.box.begin[1]} * risesPerRow;
    typename R::template Each<float> lit;
    run.forEach([&](int i) { lit[i] = 1; });
    for (int k = 0; k < stepCount; ++k) {
      const CrossingStep step = steps[k];
      const float rise = risesOfRow[k];
      const float *first = centre + step.offset, *next = first + step.toNext;
      run.forEach([&](int i) {
        lit[i] = upward * fmaf(step.share, next[i] - first[i], first[i] - centre[i]) > rise ? 0 : lit[i];
      });
    }
    const std::int64_t start = output.offset(x, y, z);
    run.forEach([&](int i) { output.store(start + i, isMissing(centre[i]) ? notANumber : lit[i]); });
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const { compute(Run<2, 1, 0>{{x, y, z}}); }
};

}  // namespace diptych::kernels::detail
