#pragma once

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Launches for kernels that work on several cells of a row at once, which is what makes one formula quick on both
// devices: a vector loop on the CPU, and independent loads in flight on a GPU.
namespace diptych::kernels::detail {

/// Cells of one row: up to `capacity` neighbours on the CPU, and exactly so many, a warp apart, on a GPU.
template <int cells, int spacing>
struct Strip {
  static constexpr int capacity = cells;
  int x, y, z, count;

  /// Calls `body(lane, cells beyond x)`.
  template <class Body>
  DIPTYCH_PORTABLE void forEach(Body body) const {
    const int lanes = spacing == 1 ? count : capacity;
    DIPTYCH_UNROLL
    for (int i = 0; i < lanes; ++i) body(i, i * spacing);
  }
};

template <class T, class S>
using Lanes = std::array<T, S::capacity>;

/// Run the portable functors `work(strip)` over a box, and `work(index)` from 0 to `count`, on either device. Each use
/// is instantiated by the macros of `strip_cpu.h` and `strip.cuh`.
template <class Work>
void forEachStrip(Stream& stream, const Box& box, const Work& work);
template <class Work>
void forEachIndex(Stream& stream, int count, const Work& work);

template <class Work>
void forEachStripOnGpu(Stream& stream, const Box& box, const Work& work);
template <class Work>
void forEachIndexOnGpu(Stream& stream, int count, const Work& work);

/// One channel of neighbouring cells in host memory. Doubles are without scale and offset.
void decodeChannel(const View& view, std::int64_t at, int count, float* values);
void decodeChannel(const View& view, std::int64_t at, int count, double* values);
void encodeChannel(const float* values, int count, const View& view, std::int64_t at);

template <class Real = float, class S>
DIPTYCH_PORTABLE Lanes<Real, S> loadStrip(const S& strip, const View& view, int channel) {
  Lanes<Real, S> values{};
  const std::int64_t at = view.offset(strip.x, strip.y, strip.z) + channel;
#ifdef __CUDA_ARCH__
  withType(view.codec.type, [&](auto zero) {
    const auto* stored = view.as<decltype(zero)>() + at;
    strip.forEach([&](int i, int x) {
      const auto value = stored[x * view.channels];
      values[i] = std::is_same_v<Real, float> ? view.codec.decode(value) : view.codec.unscaled(value);
    });
  });
#else
  decodeChannel(view, at, strip.count, values.data());
#endif
  return values;
}

template <class S>
DIPTYCH_PORTABLE void storeStrip(const S& strip, const View& view, int channel, const Lanes<float, S>& values) {
  const std::int64_t at = view.offset(strip.x, strip.y, strip.z) + channel;
#ifdef __CUDA_ARCH__
  withType(view.codec.type, [&](auto zero) {
    auto* stored = view.as<decltype(zero)>() + at;
    strip.forEach([&](int i, int x) { stored[x * view.channels] = view.codec.encode<decltype(zero)>(values[i]); });
  });
#else
  encodeChannel(values.data(), strip.count, view, at);
#endif
}

}  // namespace diptych::kernels::detail
