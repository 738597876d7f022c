#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "kernels/tensor/rearrange.h"

namespace diptych::kernels::detail {

/// Calls `function` with a zero of the C++ type that `element` names.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Function>
DIPTYCH_PORTABLE auto withElement(Element element, Function&& function) {
  if (element == Element::float16) return function(__half{});
  if (element == Element::bfloat16) return function(__nv_bfloat16{});
  if (element == Element::int64) return function(std::int64_t{});
  return withType(static_cast<ValueType>(element), function);
}

template <class T>
DIPTYCH_PORTABLE double loadElement(const Strided& array, std::int64_t at) {
  const T stored = reinterpret_cast<const T*>(array.data)[at];
  if constexpr (std::is_arithmetic_v<T>) {
    const double value = array.codec.unscaled(stored);
    return array.codec.isScaled ? value * array.codec.scale + array.codec.offset : value;
  } else {
    return static_cast<float>(stored);
  }
}

/// False if the value does not fit.
template <class T>
DIPTYCH_PORTABLE bool storeElement(const Strided& array, std::int64_t at, double value) {
  T& stored = reinterpret_cast<T*>(array.data)[at];
  if constexpr (std::is_arithmetic_v<T>) {
    stored = array.codec.encode<T>(value);
    if constexpr (std::is_floating_point_v<T>) return true;
    if (isMissing(value)) return !isMissing(array.codec.wideNodata);
    return value >= std::numeric_limits<T>::lowest() - 0.5 &&
           value < static_cast<double>(std::numeric_limits<T>::max()) + 0.5;
  } else {
    constexpr float overflowsHalf = 65520;
    const auto narrow = static_cast<float>(value);
    stored = T(narrow);
    return !(std::is_same_v<T, __half> && fabsf(narrow) >= overflowsHalf && fabsf(narrow) < infinity);
  }
}

DIPTYCH_PORTABLE std::int64_t offsetIn(const Strided& array, int x, int y, int z, int channel) {
  return x * array.pitch[0] + y * array.pitch[1] + z * array.pitch[2] + channel * array.pitch[3];
}

/// Sets `misfit`, which the GPU must be able to reach, if a value does not fit.
void rearrangeOnGpu(Stream& stream, std::span<const Rearrangement> copies, int* misfit);

}  // namespace diptych::kernels::detail
