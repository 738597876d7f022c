#include "kernels/runtime/rows.h"

#include <atomic>

#include "kernels/runtime/parallel.h"

namespace diptych::kernels {
namespace {

template <class Real>
DIPTYCH_VECTORISED void decodeUnscaled(const View& view, std::int64_t at, std::int64_t count, Real* __restrict values) {
  const Codec codec = view.codec;
  withType(codec.type, [&]<class T>(T) {
    const T* __restrict stored = view.as<T>() + at;
    for (std::int64_t i = 0; i < count; ++i) values[i] = codec.unscaled(stored[i]);
  });
}

template <class Real>
DIPTYCH_VECTORISED void encode(const Real* __restrict values, std::int64_t count, const View& view, std::int64_t at) {
  const Codec codec = view.codec;
  withType(codec.type, [&, count]<class T>(T) {
    T* __restrict stored = view.as<T>() + at;
    const Real* __restrict from = values;
    const Codec local = codec;  // Bytes may alias anything, which would keep the loop from vectorising.
    const std::int64_t end = count;
    for (std::int64_t i = 0; i < end; ++i) stored[i] = local.encode<T>(from[i]);
  });
}

DIPTYCH_VECTORISED std::int64_t scaleAndCountOutside(double* values, std::int64_t count, const Encoding& from,
                                                     double low, double high) {
  const double scale = from.scale, offset = from.offset;
  std::int64_t outside = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    values[i] = values[i] * scale + offset;
    outside += values[i] < low || values[i] > high ? 1 : 0;
  }
  return outside;
}

}  // namespace

void decodeRun(const View& view, std::int64_t at, std::int64_t count, float* values) {
  if (!view.codec.isScaled) return decodeUnscaled(view, at, count, values);
  withType(view.codec.type, [&]<class T>(T) {
    for (std::int64_t i = 0; i < count; ++i) values[i] = view.codec.decode(view.as<T>()[at + i]);
  });
}

void decodeUnscaledRun(const View& view, std::int64_t at, std::int64_t count, float* values) {
  decodeUnscaled(view, at, count, values);
}

void decodeUnscaledRun(const View& view, std::int64_t at, std::int64_t count, double* values) {
  decodeUnscaled(view, at, count, values);
}

void encodeRun(const float* values, std::int64_t count, const View& view, std::int64_t at) {
  encode(values, count, view, at);
}

std::int64_t convertValues(const std::byte* source, const Encoding& from, std::byte* target, const Encoding& to,
                           std::int64_t count) {
  constexpr std::int64_t run = 2048;
  const View input = View::dense(const_cast<std::byte*>(source), {}, 1, from), output = View::dense(target, {}, 1, to);
  const auto [low, high] = withType(to.type, []<class T>(T) {
    return std::array<double, 2>{std::numeric_limits<T>::lowest() - 0.5, std::numeric_limits<T>::max() + 0.5};
  });
  std::atomic<std::int64_t> outside = 0;
  parallelFor(count, 64 * run, [&](std::int64_t first, std::int64_t last) {
    std::array<double, run> values{};
    for (std::int64_t at = first; at < last; at += run) {
      const std::int64_t length = smaller(run, last - at);
      decodeUnscaled(input, at, length, values.data());
      outside += scaleAndCountOutside(values.data(), length, from, low, high);
      encode(values.data(), length, output, at);
    }
  });
  return outside;
}

}  // namespace diptych::kernels
