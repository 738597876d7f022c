#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/runtime/encoding.h"
#include "kernels/runtime/math.h"

namespace diptych::kernels {

/// An axis holds fewer than 2^30 cells; offsets are 64-bit.
using Int3 = std::array<int, 3>;
using Float3 = std::array<float, 3>;

struct Box {
  Int3 begin{0, 0, 0}, end{1, 1, 1};

  DIPTYCH_PORTABLE int size(int axis) const { return end[axis] - begin[axis]; }
  DIPTYCH_PORTABLE std::int64_t rows() const { return std::int64_t{size(1)} * size(2); }
  DIPTYCH_PORTABLE std::int64_t cells() const { return size(0) * rows(); }
  DIPTYCH_PORTABLE int hold(int axis, int index) const { return clamped(index, begin[axis], end[axis] - 1); }
  DIPTYCH_PORTABLE bool contains(int x, int y, int z) const {
    return x >= begin[0] && x < end[0] && y >= begin[1] && y < end[1] && z >= begin[2] && z < end[2];
  }
};

/// The narrowest real type that holds every T.
template <class T>
using RealFor = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

/// An `Encoding` in the form that kernels use. Stored values are decoded with their scale, but never encoded with one.
struct Codec {
  ValueType type = ValueType::float32;
  bool isScaled = false;
  float narrowNodata = notANumber;  ///< NaN, which equals nothing, if there is none.
  double wideNodata = notANumber;
  double scale = 1, offset = 0;

  Codec() = default;
  explicit Codec(const Encoding& encoding)
      : type(encoding.type), isScaled(encoding.isScaled()), scale(encoding.scale), offset(encoding.offset) {
    if (encoding.hasNodata) narrowNodata = wideNodata = encoding.nodata;
  }

  DIPTYCH_PORTABLE bool isPlainFloat() const {
    return type == ValueType::float32 && !isScaled && isMissing(narrowNodata);
  }
  DIPTYCH_PORTABLE bool isWide() const { return bytesOf(type) > 2 && type != ValueType::float32; }

  template <class T>
  DIPTYCH_PORTABLE RealFor<T> nodata() const {
    if constexpr (std::is_same_v<RealFor<T>, float>) {
      return narrowNodata;
    } else {
      return wideNodata;
    }
  }

  /// With nodata as NaN, but without scale and offset.
  template <class T>
  DIPTYCH_PORTABLE RealFor<T> unscaled(T stored) const {
    const auto value = static_cast<RealFor<T>>(stored);
    return value == nodata<T>() ? RealFor<T>{notANumber} : value;
  }

  template <class T>
  DIPTYCH_PORTABLE float decode(T stored) const {
    return isScaled ? static_cast<float>(unscaled(stored) * scale + offset) : static_cast<float>(unscaled(stored));
  }

  /// Integers round to nearest and saturate; one that would pass for nodata moves to its neighbour.
  template <class T, class Real>
  DIPTYCH_PORTABLE T encode(Real value) const {
    const auto missing = nodata<T>();
    if constexpr (std::is_floating_point_v<T>) {
      return isMissing(value) ? missing : static_cast<T>(value);
    } else {
      using Wide = decltype(value + missing);
      constexpr Wide lowest = std::numeric_limits<T>::lowest(), highest = std::numeric_limits<T>::max();
      const Wide rounded = clamped<Wide>(std::rint(value), lowest, highest);
      const Wide neighbour = missing == highest ? missing - 1 : missing + 1;
      const Wide blank = isMissing(missing) ? 0 : missing;
      return static_cast<T>(isMissing(value) ? blank : rounded == missing ? neighbour : rounded);
    }
  }
};

/// A box of cells in a device's memory, addressed by their indices in the whole grid.
struct View {
  std::byte* data = nullptr;  ///< The cell at `box.begin`.
  Box box;
  int channels = 1;
  std::int64_t rowPitch = 1, slicePitch = 1;  ///< In values.
  Codec codec;

  static View dense(void* values, const Box& box, int channels = 1, const Encoding& encoding = {}) {
    const std::int64_t row = std::int64_t{box.size(0)} * channels;
    return {static_cast<std::byte*>(values), box, channels, row, row * box.size(1), Codec(encoding)};
  }

  DIPTYCH_PORTABLE std::int64_t offset(int x, int y, int z) const {
    return (z - box.begin[2]) * slicePitch + (y - box.begin[1]) * rowPitch + std::int64_t{x - box.begin[0]} * channels;
  }

  template <class T>
  DIPTYCH_PORTABLE T* as() const {
    return reinterpret_cast<T*>(data);
  }

  /// The same memory, seen through a smaller box.
  View within(const Box& part) const {
    View result = *this;
    result.data += offset(part.begin[0], part.begin[1], part.begin[2]) * bytesOf(codec.type);
    result.box = part;
    return result;
  }

  DIPTYCH_PORTABLE float load(std::int64_t at) const {
    return withType(codec.type, [&](auto zero) { return codec.decode(as<decltype(zero)>()[at]); });
  }

  /// Exact for every type, and without scale and offset.
  DIPTYCH_PORTABLE double loadUnscaled(std::int64_t at) const {
    return withType(codec.type, [&](auto zero) -> double { return codec.unscaled(as<decltype(zero)>()[at]); });
  }

  /// The stored number itself, nodata or not.
  DIPTYCH_PORTABLE double loadStored(std::int64_t at) const {
    return withType(codec.type, [&](auto zero) { return static_cast<double>(as<decltype(zero)>()[at]); });
  }

  template <class Real>
  DIPTYCH_PORTABLE void store(std::int64_t at, Real value) const {
    withType(codec.type, [&](auto zero) { as<decltype(zero)>()[at] = codec.encode<decltype(zero)>(value); });
  }
};

}  // namespace diptych::kernels
