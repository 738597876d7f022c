#pragma once

#include "kernels/runtime/run.h"
#include "kernels/terrain/horizon.h"

namespace diptych::kernels {

struct RayStep {
  std::int64_t offset;
  bool endsRay;
};

struct HorizonCell {
  View heights, output;
  HorizonProduct product;
  const RayStep* steps;
  const float* inverseDistances;
  int stepCount, distancesPerRow, rays;
  float sunTangent;

  DIPTYCH_PORTABLE float termOf(float tangent) const {
    if (product == HorizonProduct::sunlit) return tangent > sunTangent ? 0 : 1;
    if (product == HorizonProduct::openness) return fmaf(arctan(tangent), -180 / pi, 90);
    const float rising = positivePart(tangent);
    return fmaf(-rising, inverseRoot(fmaf(rising, rising, 1)), 1);
  }

  /// A comparison with NaN is false, which skips missing samples. A ray with none at all is level.
  template <class R>
  DIPTYCH_PORTABLE void compute(const R& run) const {
    const auto [x, y, z] = run.first;
    const float* __restrict__ centre = heights.as<float>() + heights.offset(x, y, z);
    const float* inverses = inverseDistances + std::int64_t{y - output.box.begin[1]} * distancesPerRow;
    typename R::template Each<float> steepest, sum;
    run.forEach([&](int i) {
      steepest[i] = -infinity;
      sum[i] = 0;
    });
    for (int k = 0; k < stepCount; ++k) {
      const RayStep step = steps[k];
      const float inverse = inverses[k];
      run.forEach([&](int i) { steepest[i] = larger(steepest[i], (centre[step.offset + i] - centre[i]) * inverse); });
      if (!step.endsRay) continue;
      run.forEach([&](int i) {
        sum[i] += termOf(steepest[i] == -infinity ? 0 : steepest[i]);
        steepest[i] = -infinity;
      });
    }
    const std::int64_t first = output.offset(x, y, z);
    run.forEach([&](int i) { output.store(first + i, isMissing(centre[i]) ? notANumber : sum[i] / rays); });
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const { compute(Run<2, 1, 0>{{x, y, z}}); }
};

}  // namespace diptych::kernels
