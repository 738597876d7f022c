#pragma once

#include <utility>

#include "kernels/filter/plane.h"
#include "kernels/runtime/run.h"

namespace diptych::kernels::detail {

/// The pairs that Batcher's odd-even merge sort puts in order. The compiler drops those that a median does not need.
template <int count>
struct SortingNetwork {
  static constexpr int mostPairs = count * count / 4 + 16;
  std::array<int, mostPairs> low{}, high{};
  int pairs = 0;

  constexpr SortingNetwork() {
    for (int merged = 1; merged < count; merged *= 2) {
      for (int gap = merged; gap >= 1; gap /= 2) {
        for (int first = gap % merged; first + gap < count; first += 2 * gap) {
          for (int i = first; i < first + gap && i + gap < count; ++i) {
            if (i / (2 * merged) != (i + gap) / (2 * merged)) continue;
            low[pairs] = i;
            high[pairs++] = i + gap;
          }
        }
      }
    }
  }
};

template <int count>
constexpr SortingNetwork<count> sortingNetwork;

DIPTYCH_PORTABLE int putInOrder(int& low, int& high) {
  const int lower = smaller(low, high);
  high = larger(low, high);
  return low = lower;
}

template <int count, int... pair>
DIPTYCH_PORTABLE void sortByNetwork(std::array<int, count>& ranks, std::integer_sequence<int, pair...>) {
  // A list, since a fold may not be this long.
  [[maybe_unused]] const int inTurn[]{putInOrder(std::get<sortingNetwork<count>.low[pair]>(ranks),
                                                 std::get<sortingNetwork<count>.high[pair]>(ranks))...};
}

/// For any window.
struct Median {
  Plane<int> ranks;
  Ranking ranking;
  Int3 reach;
  View output;
  int channel;

  template <class S>
  DIPTYCH_PORTABLE Lanes<int, S> countBelow(const S& strip, const Lanes<int, S>& limits) const {
    Lanes<int, S> counts{};
    const int* centre = ranks.at(strip);
    for (int z = -reach[2]; z <= reach[2]; ++z) {
      for (int y = -reach[1]; y <= reach[1]; ++y) {
        const int* row = centre + z * ranks.pitch(2) + y * ranks.pitch(1);
        DIPTYCH_ROLLED
        for (const int* tap = row - reach[0]; tap <= row + reach[0]; ++tap)
          strip.forEach([&](int i, int x) { counts[i] += tap[x] < limits[i] ? 1 : 0; });
      }
    }
    return counts;
  }

  /// Bit by bit: the highest number that at most half of the ranks are below.
  template <class S>
  DIPTYCH_PORTABLE Lanes<int, S> bisect(const S& strip) const {
    Lanes<int, S> found{}, tried{};
    strip.forEach([&](int i, int) {
      found[i] = ranking.bits == 32 ? INT_MIN : 0;
      tried[i] = Ranking::missing;
    });
    const Lanes<int, S> known = countBelow(strip, tried);
    DIPTYCH_ROLLED
    for (int bit = ranking.bits - 1; bit >= 0; --bit) {
      strip.forEach([&](int i, int) { tried[i] = static_cast<int>(static_cast<unsigned>(found[i]) + (1U << bit)); });
      const Lanes<int, S> below = countBelow(strip, tried);
      strip.forEach([&](int i, int) { found[i] = below[i] <= known[i] / 2 ? tried[i] : found[i]; });
    }
    return found;
  }

  template <class S>
  DIPTYCH_PORTABLE void store(const S& strip, const Lanes<int, S>& medians) const {
    const int* centre = ranks.at(strip);
    Lanes<float, S> values{};
    strip.forEach([&](int i, int x) {
      const int median = medians[i];
      values[i] = ranking.valueOf(centre[x] == Ranking::missing ? Ranking::missing : median);
    });
    storeStrip(strip, output, channel, values);
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    store(strip, bisect(strip));
  }
};

/// For a small square or cube, which is sorted in registers unless it holds nodata.
template <int radius, int dimensions>
struct SmallMedian : Median {
  static constexpr int side = 2 * radius + 1, depth = dimensions == 3 ? side : 1, count = side * side * depth;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const std::int64_t rowPitch = ranks.pitch(1), slicePitch = ranks.pitch(2);
    const int* corner = ranks.at(strip) - radius - radius * rowPitch - depth / 2 * slicePitch;
    Lanes<int, S> medians{};
    int meetsNodata = 0;
    strip.forEach([&](int i, int x) {
      std::array<int, count> window{};
      int highest = INT_MIN;
      repeat<count>([&](int tap) {
        window[tap] = corner[tap / (side * side) * slicePitch + tap / side % side * rowPitch + tap % side + x];
        highest = larger(highest, window[tap]);
      });
      meetsNodata |= static_cast<int>(highest == Ranking::missing) & static_cast<int>(window[count / 2] != highest);
      sortByNetwork<count>(window, std::make_integer_sequence<int, sortingNetwork<count>.pairs>());
      medians[i] = window[count / 2];
    });
    if (meetsNodata != 0) medians = bisect(strip);
    store(strip, medians);
  }
};

using Median3x3 = SmallMedian<1, 2>;
using Median5x5 = SmallMedian<2, 2>;
using Median3x3x3 = SmallMedian<1, 3>;

}  // namespace diptych::kernels::detail
