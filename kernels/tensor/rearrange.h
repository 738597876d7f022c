#pragma once

#include <span>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Copies between our tiles and other programs' arrays, which have any order of axes and a few more types.
namespace diptych::kernels::detail {

/// It begins as `ValueType` does.
enum class Element : std::uint8_t {
  uint8,
  int8,
  uint16,
  int16,
  uint32,
  int32,
  float32,
  float64,
  int64,
  float16,
  bfloat16
};

inline Element elementOf(ValueType type) { return static_cast<Element>(type); }

inline int bytesOf(Element element) {
  return element == Element::int64  ? 8
         : element > Element::int64 ? 2
                                    : diptych::bytesOf(static_cast<ValueType>(element));
}

struct Strided {
  std::byte* data = nullptr;
  Element element = Element::float32;
  std::array<std::int64_t, 4> pitch{};  ///< In elements: along x, y, z and the channels.
  Codec codec;                          ///< For its nodata, and a source's scale.
};

struct Rearrangement {
  Strided from, to;
  Int3 size{1, 1, 1};
  int channels = 1;
};

/// Waits for the stream. False if some value did not fit its new type.
bool rearrange(Stream& stream, std::span<const Rearrangement> copies);

}  // namespace diptych::kernels::detail
