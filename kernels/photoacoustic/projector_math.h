#pragma once

#include "kernels/photoacoustic/backproject_math.h"
#include "kernels/photoacoustic/projector.h"

namespace diptych::kernels::detail {

std::unique_ptr<Projector> makeGpuProjector(Stream& stream, const AcousticModel& model, int layers);

/// A pixel beyond the window falls on its first sample or its last but one, which have no weight.
template <Couplant::Surface surface>
DIPTYCH_PORTABLE Delay delayIn(const ModelShape& shape, const TraceWindow& window, float x, float y) {
  const float path = pathOf<surface>(shape.couplant, {x, y, 0}, window.detector);
  const float position = clamped(path - window.start, 0.F, shape.windowLength - 2.F);
#ifdef __CUDA_ARCH__
  float floored = 0;
  const int sample = floorOf(position, floored);
#else
  const int sample = static_cast<int>(position);
  const auto floored = static_cast<float>(sample);
#endif
  return {sample, position - floored};
}

/// 1 / R. It depends on the sample alone, so the loops over pixels need not know it.
DIPTYCH_PORTABLE float spreadingAt(const ModelShape& shape, const TraceWindow& window, int sample) {
  const float distance = larger(window.spreading * (window.start + sample), larger(shape.stepX, shape.stepY));
  return sample > 0 && sample < shape.windowLength - 2 ? 1 / distance : 0;
}

/// M.
DIPTYCH_PORTABLE float maskAt(const ModelShape& shape, const TraceWindow& window, int sample) {
  const float path = positivePart(window.start + sample);
  const float share = path < shape.nearField ? sqrtf(path / shape.nearField) : 1;
  return sample >= window.begin && sample < window.end ? share : 0;
}

/// The trace's sample for a place in a line whose window comes first, with as much of the trace on either side as fits.
DIPTYCH_PORTABLE int sampleInLine(const ModelShape& shape, const TraceWindow& window, int place) {
  return window.first + (2 * place < shape.lineLength + shape.windowLength ? place : place - shape.lineLength);
}

}  // namespace diptych::kernels::detail
