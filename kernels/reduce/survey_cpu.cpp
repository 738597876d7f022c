#include <mutex>

#include "kernels/reduce/survey_math.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {

std::vector<std::int64_t> countValues(Stream& stream, const View& view, int channels, const Bins& bins) {
  std::vector<std::int64_t> total(bins.count);
  const Box& box = view.box;
  if (stream.isGpu()) {
    const std::size_t counters = total.size() * CountValues::copies;
    int* counts = stream.scratch<int>(counters);
    stream.fill(counts, 0, counters * sizeof(int));
    forEachStripOnGpu(stream, box, CountValues{view, channels, bins, counts});
    const std::vector<int> copies = stream.receive(counts, counters);
    for (std::size_t i = 0; i < counters; ++i) total[i % bins.count] += copies[i];
    return total;
  }
  std::mutex mutex;
  parallelFor(box.rows(), (1 << 16) / box.size(0) + 1, [&](std::int64_t first, std::int64_t last) {
    std::vector<std::int64_t> counts(bins.count);
    std::vector<float> values(box.size(0));
    for (std::int64_t row = first; row < last; ++row) {
      const std::int64_t at = row / box.size(1) * view.slicePitch + row % box.size(1) * view.rowPitch;
      for (int channel = 0; channel < channels; ++channel) {
        decodeChannel(view, at + channel, box.size(0), values.data());
        for (const float value : values) {
          if (std::isfinite(value)) ++counts[bins.binOf(value)];
        }
      }
    }
    const std::scoped_lock lock(mutex);
    for (int bin = 0; bin < bins.count; ++bin) total[bin] += counts[bin];
  });
  return total;
}

Box boundForeground(Stream& stream, const View& view, const std::vector<float>& lows, bool eitherSide) {
  const Box nothing{{INT_MAX, INT_MAX, INT_MAX}, {0, 0, 0}};
  Box* shared = stream.scratch<Box>(1);
  stream.copy(shared, stream.send(std::vector{nothing}), sizeof(Box));
  forEachStrip(stream, view.box,
               BoundForeground{view, stream.send(lows), static_cast<int>(lows.size()), eitherSide, shared});
  Box box = stream.receive(shared, 1).front();
  for (int& end : box.end) end = -end;
  return box;
}

}  // namespace diptych::kernels::detail
