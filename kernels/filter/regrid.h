#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

// Functors for `forEachCell` that put values on another grid, whose outside is cut off sharply.

/// Where the cells of an output lie in a source.
struct Placement {
  std::array<std::array<double, 4>, 3> rows;  ///< Of the affine map to the source's indices.
  Int3 size;                                  ///< Of the source.

  /// False if no cell of the source holds the position. A position between two cells belongs to the later.
  DIPTYCH_PORTABLE bool locateAlong(int axis, double position, int& nearest, float& offset) const {
    constexpr double halfAndRounding = 0.5 + 1e-7;
    const double cell = floor(position + halfAndRounding);
    if (!(cell >= 0 && cell < size[axis])) return false;
    nearest = static_cast<int>(cell);
    offset = static_cast<float>(position - cell);
    return true;
  }

  DIPTYCH_PORTABLE bool locate(int x, int y, int z, Int3& nearest, Float3& offset) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double position = rows[axis][0] * x + rows[axis][1] * y + rows[axis][2] * z + rows[axis][3];
      if (!locateAlong(axis, position, nearest[axis], offset[axis])) return false;
    }
    return true;
  }
};

/// Copies values that were sampled from a source, but fills the cells that lie outside it.
struct FillOutside {
  View sampled, output;
  Placement placement;
  const float* fills;  ///< On the device: one for each channel.

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    Int3 nearest{};
    Float3 offset{};
    const bool inside = placement.locate(x, y, z, nearest, offset);
    for (int c = 0; c < output.channels; ++c) {
      output.store(output.offset(x, y, z) + c, inside ? sampled.as<float>()[sampled.offset(x, y, z) + c] : fills[c]);
    }
  }
};

/// The mean of the valid cells under a triangle along each axis of the source, or nodata if the nearest cell is.
struct TriangleMean {
  View source, output;
  Placement placement;
  Float3 radius;       ///< In the source's cells, at least 1.
  const float* fills;  ///< As above, or null for nodata.
  bool hasAlpha;       ///< Colours then count by their opacity.

  DIPTYCH_PORTABLE float fillOf(int channel) const { return fills ? fills[channel] : notANumber; }

  /// The first, and the one after the last.
  DIPTYCH_PORTABLE std::array<int, 2> tapsAlong(int axis, int nearest, float offset) const {
    return {larger(nearest + static_cast<int>(floorf(offset - radius[axis])) + 1, source.box.begin[axis]),
            smaller(nearest + static_cast<int>(ceilf(offset + radius[axis])), source.box.end[axis])};
  }

  template <class T>
  DIPTYCH_PORTABLE float mean(const Int3& nearest, const Float3& offset, int channel, bool byOpacity) const {
    Box taps;
    Float3 slope{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto [first, afterLast] = tapsAlong(axis, nearest[axis], offset[axis]);
      taps.begin[axis] = first;
      taps.end[axis] = afterLast;
      slope[axis] = 1 / radius[axis];
    }
    const auto weightOf = [&](int axis, int cell) {
      return 1 - fabsf(static_cast<float>(cell - nearest[axis]) - offset[axis]) * slope[axis];
    };
    // Differences from the nearest value keep the digits that a long sum of large heights would lose.
    const T* stored = source.as<T>();
    const float centre = source.codec.decode(stored[source.offset(nearest[0], nearest[1], nearest[2]) + channel]);
    const float base = fabsf(centre) < infinity ? centre : 0;
    float sum = 0, total = 0;
    for (int z = taps.begin[2]; z < taps.end[2]; ++z) {
      for (int y = taps.begin[1]; y < taps.end[1]; ++y) {
        const T* cell = stored + source.offset(taps.begin[0], y, z);
        float rowSum = 0, rowTotal = 0;
        for (int x = taps.begin[0]; x < taps.end[0]; ++x, cell += source.channels) {
          const float value = source.codec.decode(cell[channel]);
          const float weight = weightOf(0, x) * (byOpacity ? source.codec.decode(cell[source.channels - 1]) : 1);
          if (isMissing(value) || !(weight > 0)) continue;
          rowSum += weight * (value - base);
          rowTotal += weight;
        }
        const float rowWeight = weightOf(1, y) * weightOf(2, z);
        sum += rowWeight * rowSum;
        total += rowWeight * rowTotal;
      }
    }
    return isMissing(centre) || total == 0 ? centre : base + sum / total;
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    Int3 nearest{};
    Float3 offset{};
    const bool inside = placement.locate(x, y, z, nearest, offset);
    for (int c = 0; c < output.channels; ++c) {
      const auto meanOfType = [&](auto zero) {
        return mean<decltype(zero)>(nearest, offset, c, hasAlpha && c < output.channels - 1);
      };
      output.store(output.offset(x, y, z) + c, inside ? withType(source.codec.type, meanOfType) : fillOf(c));
    }
  }
};

}  // namespace diptych::kernels::detail
