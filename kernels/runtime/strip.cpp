#include "kernels/runtime/strip.h"

#include "kernels/runtime/rows.h"

namespace diptych::kernels::detail {

void decodeChannel(const View& view, std::int64_t at, int count, float* values) {
  if (view.channels == 1) return decodeRun(view, at, count, values);
  withType(view.codec.type, [&]<class T>(T) {
    for (std::int64_t i = 0; i < count; ++i) values[i] = view.codec.decode(view.as<T>()[at + i * view.channels]);
  });
}

void decodeChannel(const View& view, std::int64_t at, int count, double* values) {
  if (view.channels == 1) return decodeUnscaledRun(view, at, count, values);
  withType(view.codec.type, [&]<class T>(T) {
    for (std::int64_t i = 0; i < count; ++i) values[i] = view.codec.unscaled(view.as<T>()[at + i * view.channels]);
  });
}

void encodeChannel(const float* values, int count, const View& view, std::int64_t at) {
  if (view.channels == 1) return encodeRun(values, count, view, at);
  withType(view.codec.type, [&]<class T>(T) {
    for (std::int64_t i = 0; i < count; ++i) view.as<T>()[at + i * view.channels] = view.codec.encode<T>(values[i]);
  });
}

}  // namespace diptych::kernels::detail
