#pragma once

#include "kernels/runtime/atomics.h"
#include "kernels/runtime/strip.h"
#include "kernels/water/water.h"

// What the kernels for water have in common: links that many threads follow at once, and the rims of arrays.
namespace diptych::kernels::detail {

/// A link is the next cell, or the end that it leads to in this form.
DIPTYCH_PORTABLE int linkToEnd(int end) { return -1 - end; }

/// Follows links to their end, and shortens the way for whoever comes next. Any number of threads may do so at once.
DIPTYCH_PORTABLE int endOf(int* links, int start) {
  int next = readShared(links[start]);
  if (next < 0) return linkToEnd(next);
#ifdef __CUDA_ARCH__
  // Threads that follow one way together halve it for each other with every step.
  for (int cell = start; next >= 0;) {
    const int after = readShared(links[next]);
    writeShared(links[cell], after);
    cell = next;
    next = after;
  }
  writeShared(links[start], next);
#else
  while (next >= 0) next = readShared(links[next]);
  for (int cell = start; cell >= 0;) {
    const int after = readShared(links[cell]);
    if (after >= 0) writeShared(links[cell], next);
    cell = after;
  }
#endif
  return linkToEnd(next);
}

/// Nodata and the outside, which every cell beside them spills into.
template <class Real>
constexpr Real bottomless = -std::numeric_limits<Real>::infinity();

/// Heights become ones that count upward.
template <class Real>
struct PadHeights {
  Heights heights;
  Padded cells;
  Real* padded;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Codec& codec = heights.values.codec;
    const Lanes<Real, S> values = loadStrip<Real>(strip, heights.values, 0);
    const Real sign = heights.countDownward ? -1 : 1;
    Real* row = padded + cells.at(strip.x, strip.y);
    strip.forEach([&](int i, int x) {
      Real value = values[i];
      if constexpr (std::is_same_v<Real, double>) value = value * codec.scale + codec.offset;
      // Adding zero leaves only one of its two signs.
      row[x] = fabs(value) <= std::numeric_limits<Real>::max() ? sign * value + 0 : bottomless<Real>;
    });
  }
};

template <class T>
struct SetRim {
  Padded cells;
  T* array;
  const T* values;  ///< If null, all become `value`.
  T value;

  DIPTYCH_PORTABLE void operator()(int place) const {
    array[cells.rimCell(place)] = values != nullptr ? values[place] : value;
  }
};

template <class T>
struct PutAtCells {
  const AtCell<T>* given;
  T* array;

  DIPTYCH_PORTABLE void operator()(int index) const { array[given[index].cell] = given[index].value; }
};

template <class T>
struct TakeFromCells {
  const int* cells;
  const T* array;
  T* taken;

  DIPTYCH_PORTABLE void operator()(int index) const { taken[index] = array[cells[index]]; }
};

/// Writes `valueAt(cells beyond x)` in a view's own encoding.
template <class S, class ValueAt>
DIPTYCH_PORTABLE void storeEach(const S& strip, const View& view, const ValueAt& valueAt) {
  const auto store = [&](auto zero) {
    auto* stored = view.as<decltype(zero)>() + view.offset(strip.x, strip.y, strip.z);
    strip.forEach([&](int, int x) { stored[x] = view.codec.encode<decltype(zero)>(valueAt(x)); });
  };
  switch (view.codec.type) {
    case ValueType::uint8: return store(std::uint8_t{});
    case ValueType::uint32: return store(std::uint32_t{});
    case ValueType::float64: return store(double{});
    default: return store(float{});
  }
}

}  // namespace diptych::kernels::detail
