#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Reductions in whole numbers, which no order of the cells can change. Both wait for the stream.
namespace diptych::kernels::detail {

/// Equal bins from `low` to `high`, of which the first and the last also take what lies beyond.
struct Bins {
  double low = 0, high = 1;
  int count = 256;

  DIPTYCH_PORTABLE int binOf(double value) const {
    return static_cast<int>(clamped((value - low) * count / (high - low), 0., count - 1.));
  }
};

/// Of the finite values of the first `channels` together.
std::vector<std::int64_t> countValues(Stream& stream, const View& view, int channels, const Bins& bins);

/// Around the cells where one of the first channels is above its entry of `lows`, or with `eitherSide` differs from
/// it. Its ends are before its beginnings if there are none.
Box boundForeground(Stream& stream, const View& view, const std::vector<float>& lows, bool eitherSide);

}  // namespace diptych::kernels::detail
