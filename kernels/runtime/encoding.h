#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/runtime/portable.h"

namespace diptych {

enum class ValueType : std::uint8_t { uint8, int8, uint16, int16, uint32, int32, float32, float64 };

/// How values lie in memory: value = stored * scale + offset. NaN is nodata whether declared or not.
struct Encoding {
  ValueType type = ValueType::float32;
  bool hasNodata = false;
  double nodata = 0;  ///< As stored. Never NaN: leave `hasNodata` false for that.
  double scale = 1;
  double offset = 0;

  DIPTYCH_PORTABLE bool isScaled() const { return scale != 1 || offset != 0; }
  /// True for the form that kernels compute in: float32, with NaN as the only nodata.
  DIPTYCH_PORTABLE bool isPlainFloat() const { return type == ValueType::float32 && !hasNodata && !isScaled(); }
  bool operator==(const Encoding&) const = default;
};

/// Calls `function` with a zero of the C++ type that `type` names.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Function>
DIPTYCH_PORTABLE auto withType(ValueType type, Function&& function) {
  switch (type) {
    case ValueType::uint8: return function(std::uint8_t{});
    case ValueType::int8: return function(std::int8_t{});
    case ValueType::uint16: return function(std::uint16_t{});
    case ValueType::int16: return function(std::int16_t{});
    case ValueType::uint32: return function(std::uint32_t{});
    case ValueType::int32: return function(std::int32_t{});
    case ValueType::float64: return function(double{});
    default: return function(float{});
  }
}

DIPTYCH_PORTABLE int bytesOf(ValueType type) {
  return type <= ValueType::int8 ? 1 : type <= ValueType::int16 ? 2 : type <= ValueType::float32 ? 4 : 8;
}

DIPTYCH_PORTABLE bool isInteger(ValueType type) { return type < ValueType::float32; }

}  // namespace diptych
