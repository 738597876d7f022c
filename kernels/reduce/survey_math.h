#pragma once

#include <climits>

#include "kernels/labels/blobs_math.h"
#include "kernels/reduce/survey.h"
#include "kernels/runtime/strip.h"

namespace diptych::kernels::detail {

/// For a GPU. Neighbouring threads count in copies of their own, or a flat background would queue on one counter.
struct CountValues {
  static constexpr int copies = 128;
  View view;
  int channels;
  Bins bins;
  int* counts;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    int* own = counts + std::int64_t{(strip.x % 32 + 32 * (strip.y % 4))} * bins.count;
    for (int channel = 0; channel < channels; ++channel) {
      const auto values = loadStrip(strip, view, channel);
      strip.forEach([&](int i, int) {
        if (fabsf(values[i]) < infinity) countUp(own[bins.binOf(values[i])]);
      });
    }
  }
};

/// The box's ends are kept negated, so that both of its corners only ever go down.
struct BoundForeground {
  View view;
  const float* lows;
  int channels;
  bool eitherSide;
  Box* box;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    int first = INT_MAX, last = -1;
    for (int channel = 0; channel < channels; ++channel) {
      const auto values = loadStrip(strip, view, channel);
      const float low = lows[channel], high = eitherSide ? low : -infinity;
      strip.forEach([&](int i, int x) {
        const bool counts = values[i] > low || values[i] < high;
        first = smaller(first, counts ? strip.x + x : INT_MAX);
        last = larger(last, counts ? strip.x + x : -1);
      });
    }
    if (last < 0) return;
    const auto include = [&](int axis, int lowest, int highest) {
      if (lowest < peek(box->begin[axis])) lowerTo(box->begin[axis], lowest);
      if (-1 - highest < peek(box->end[axis])) lowerTo(box->end[axis], -1 - highest);
    };
    include(0, first, last);
    include(1, strip.y, strip.y);
    include(2, strip.z, strip.z);
  }
};

}  // namespace diptych::kernels::detail
