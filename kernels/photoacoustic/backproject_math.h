#pragma once

#include "kernels/photoacoustic/backproject.h"

namespace diptych::kernels {

void backprojectOnGpu(Stream& stream, const Backprojection& work);

DIPTYCH_PORTABLE Float3 pixelAt(const BackprojectParameters& given, int x, int y, int z) {
  return {fmaf(x, given.step[0], given.origin[0]), fmaf(y, given.step[1], given.origin[1]),
          fmaf(z, given.step[2], given.origin[2])};
}

/// A sample and the fraction beyond it. Samples before 0 and from `length` on are 0, and any such is -2, -1 or
/// `length`.
struct Delay {
  int sample;
  float fraction;
};

template <detail::Couplant::Surface surface = detail::Couplant::Surface::none>
DIPTYCH_PORTABLE Delay delayOf(Float3 pixel, const Detector& detector, float firstSampleDelay, float length,
                               const detail::Couplant& couplant = {}) {
  const float distance = detail::pathOf<surface>(couplant, pixel, {detector.x, detector.y, detector.z});
  const float position = clamped(distance - firstSampleDelay, -2.F, length);
  float floored = 0;
  const int sample = floorOf(position, floored);
  return {sample, position - floored};
}

template <bool interpolates, bool mayLeaveTrace = true>
DIPTYCH_PORTABLE float sampleOf(const float* __restrict trace, int length, Delay delay) {
  const auto at = [&](int n) {
    const bool inside = !mayLeaveTrace || static_cast<unsigned>(n) < static_cast<unsigned>(length);
    const float value = trace[inside ? n : 0];
    return inside ? value : 0;
  };
  return interpolates ? mix(at(delay.sample), at(delay.sample + 1), delay.fraction) : at(delay.sample);
}

/// The detectors of a line array that a pixel uses, from the first to the last.
struct Aperture {
  float low = infinity, high = -infinity;
  int count = 0;

  DIPTYCH_PORTABLE Aperture() {}  // NOLINT(modernize-use-equals-default): it needs the portable marking

  DIPTYCH_PORTABLE Aperture(const BackprojectParameters& given, Float3 pixel, const Detector* detectors,
                            int detectorCount) {
    float lateral = 0, squared = 0;
    for (int axis = 0; axis < 3; ++axis) lateral += (pixel[axis] - given.linePoint[axis]) * given.lineDirection[axis];
    for (int axis = 0; axis < 3; ++axis) {
      const float away = pixel[axis] - given.linePoint[axis] - lateral * given.lineDirection[axis];
      squared += away * away;
    }
    const float reach = given.halfWidthPerDepth < infinity ? sqrtf(squared) * given.halfWidthPerDepth : infinity;
    for (int d = 0; d < detectorCount; ++d) {
      if (fabsf(detectors[d].lateral - lateral) > reach) continue;
      low = smaller(low, detectors[d].lateral);
      high = larger(high, detectors[d].lateral);
      ++count;
    }
  }

  DIPTYCH_PORTABLE float weightOf(const Detector& detector, Apodization apodization) const {
    const float swing = apodization == Apodization::hann ? 0.5F : apodization == Apodization::hamming ? 0.46F : 0;
    const float along = high > low ? quotient(detector.lateral - low, high - low) : 0.5F;
    const float window = fmaf(-swing, sineOfTurns(along + 0.25F), 1 - swing);
    return detector.lateral >= low && detector.lateral <= high ? window : 0;
  }
};

/// What every method needs, gathered in one pass over the detectors.
struct Sums {
  float values = 0, roots = 0, magnitudes = 0, squares = 0;

  template <bool plain>
  DIPTYCH_PORTABLE void add(float value) {
    values += value;
    if constexpr (!plain) {
      roots += copysignf(root(fabsf(value)), value);
      magnitudes += fabsf(value);
      squares = fmaf(value, value, squares);
    }
  }

  DIPTYCH_PORTABLE float result(const BackprojectParameters& given, int detectorsInUse) const {
    const float multiplied = 0.5F * fmaf(roots, roots, -magnitudes);
    const float signedProduct = values > 0 ? multiplied : values < 0 ? -multiplied : 0;
    const float image = given.method == Beamformer::das    ? values
                        : given.method == Beamformer::dmas ? multiplied
                                                           : signedProduct;
    if (!given.weighsCoherence) return image;
    return squares > 0 ? image * (values / squares * values / detectorsInUse) : 0;
  }
};

/// Calls `function` with `interpolates` and `isPlainSum` as constants.
template <class Function>
void withVariant(const BackprojectParameters& given, const Function& function) {
  const auto with = [&](auto interpolates) {
    given.isPlainSum() ? function(interpolates, std::true_type{}) : function(interpolates, std::false_type{});
  };
  given.interpolates ? with(std::true_type{}) : with(std::false_type{});
}

}  // namespace diptych::kernels
