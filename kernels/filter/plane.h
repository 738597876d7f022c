#pragma once

#include <climits>

#include "kernels/runtime/strip.h"
#include "kernels/warp/border.h"

// One channel in scratch memory, with its border written out, so that a filter's taps are plain offsets.
namespace diptych::kernels::detail {

template <class T>
struct Plane {
  T* data = nullptr;
  Box box;

  static Plane scratch(Stream& stream, const Box& box, int copies = 1) {
    return {stream.scratch<T>(box.cells() * copies), box};
  }

  DIPTYCH_PORTABLE std::int64_t pitch(int axis) const {
    return axis == 0 ? 1 : axis == 1 ? box.size(0) : std::int64_t{box.size(0)} * box.size(1);
  }
  DIPTYCH_PORTABLE std::int64_t offset(int x, int y, int z) const {
    return (z - box.begin[2]) * pitch(2) + (y - box.begin[1]) * pitch(1) + (x - box.begin[0]);
  }
  template <class S>
  DIPTYCH_PORTABLE T* at(const S& strip) const {
    return data + offset(strip.x, strip.y, strip.z);
  }
};

inline Box grown(Box box, const Int3& reach) {
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] -= reach[axis];
    box.end[axis] += reach[axis];
  }
  return box;
}

/// The box with another's range on one axis.
inline Box narrowed(Box box, int axis, const Box& to) {
  box.begin[axis] = to.begin[axis];
  box.end[axis] = to.end[axis];
  return box;
}

/// Turns values into integers in the same order, of which minima and maxima are one instruction on both devices.
struct Ranking {
  static constexpr int missing = INT_MAX;
  int bits = 32;     ///< With fewer, the values are whole and the ranks run from 0.
  float lowest = 0;  ///< Of such values.
  float sign = 1;    ///< -1 reverses the order of 32 bits.

  DIPTYCH_PORTABLE static int mirrorNegatives(int pattern) { return pattern ^ (pattern >> 31 & INT_MAX); }

  DIPTYCH_PORTABLE int operator()(float value) const {
    const float known = isMissing(value) ? 0 : value;
    const int rank = bits < 32 ? static_cast<int>(known - lowest) : mirrorNegatives(bitCast<int>(sign * known));
    return isMissing(value) ? missing : rank;
  }
  DIPTYCH_PORTABLE float valueOf(int rank) const {
    const float value = bits < 32 ? static_cast<float>(rank) + lowest : sign * bitCast<float>(mirrorNegatives(rank));
    return rank == missing ? notANumber : value;
  }
};

/// Takes values as they are; or, for a filter that leaves nodata out, with 0 in its place; or as weights of 1 and 0.
struct Weighing {
  enum class Form { values, knownValues, weights };
  Form form = Form::values;

  DIPTYCH_PORTABLE float operator()(float value) const {
    return form == Form::values ? value : isMissing(value) ? 0 : form == Form::weights ? 1 : value;
  }
};

template <class Convert>
struct Pad {
  using Value = std::invoke_result_t<Convert, float>;
  View input;
  int channel;
  Int3 size;
  Convert convert;
  Plane<Value> plane;

  /// A strip lies within the grid's width, or else wholly beyond it.
  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int y = beyondBorder(strip.y, size[1], Border::reflect), z = beyondBorder(strip.z, size[2], Border::reflect);
    Value* padded = plane.at(strip);
    if (strip.x >= 0 && strip.x < size[0]) {
      const auto values = loadStrip(S{strip.x, y, z, strip.count}, input, channel);
      return strip.forEach([&](int i, int x) { padded[x] = convert(values[i]); });
    }
    strip.forEach([&](int, int x) {
      padded[x] =
          convert(input.load(input.offset(beyondBorder(strip.x + x, size[0], Border::reflect), y, z) + channel));
    });
  }
};

/// Fills a plane from one channel of a grid of `size` cells, whose borders reflect.
template <class Convert>
void pad(Stream& stream, const View& input, int channel, const Int3& size, const Convert& convert,
         const Plane<typename Pad<Convert>::Value>& plane) {
  const std::array edges{plane.box.begin[0], larger(plane.box.begin[0], 0), smaller(plane.box.end[0], size[0]),
                         plane.box.end[0]};
  for (int part = 0; part < 3; ++part) {
    forEachStrip(stream, narrowed(plane.box, 0, {{edges[part]}, {edges[part + 1]}}),
                 Pad<Convert>{input, channel, size, convert, plane});
  }
}

struct CopyChannel {
  View input, output;
  int channel;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    storeStrip(strip, output, channel, loadStrip(strip, input, channel));
  }
};

}  // namespace diptych::kernels::detail
