#pragma once

#include "kernels/runtime/strip.h"
#include "kernels/water/padded.h"

// What lies between the kernels of `water.h`, cell by cell. Codes are bytes, and areas plain floats.
namespace diptych::kernels::detail {

template <class T, class S>
DIPTYCH_PORTABLE T* rowOf(const S& strip, const View& view) {
  return view.as<T>() + view.offset(strip.x, strip.y, strip.z);
}

/// Leaves the directions where at least some area drains.
struct KeepStreams {
  View codes, areas, output;
  float least;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const auto* all = rowOf<const std::uint8_t>(strip, codes);
    const Lanes<float, S> drained = loadStrip(strip, areas, 0);
    auto* kept = rowOf<std::uint8_t>(strip, output);
    strip.forEach([&](int i, int x) {
      const std::uint8_t code = all[x];
      kept[x] = drained[i] < least ? noFlow : code;
    });
  }
};

/// Leaves the heights there, as floats or doubles; the rest become NaN.
template <class Real>
struct MarkStreams {
  View heights, areas, output;
  float least;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Real* all = rowOf<const Real>(strip, heights);
    const Lanes<float, S> drained = loadStrip(strip, areas, 0);
    Real* marks = rowOf<Real>(strip, output);
    strip.forEach([&](int i, int x) {
      const Real height = all[x];
      marks[x] = drained[i] >= least ? height : notANumber;
    });
  }
};

/// Labels the cells where water leaves, and no two beside each other alike. The codes reach one cell further.
struct MarkOutlets {
  View codes, output;
  Compass compass;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const auto* all = rowOf<const std::uint8_t>(strip, codes);
    auto* marks = rowOf<std::uint8_t>(strip, output);
    strip.forEach([&](int, int along) {
      const int way = wayOf(all[along]);
      const int x = strip.x + along + compass.cellsAlong(0, way), y = strip.y + compass.cellsAlong(1, way);
      const bool leaves =
          !codes.box.contains(x, y, 0) || codes.as<std::uint8_t>()[codes.offset(x, y, 0)] == missingFlow;
      marks[along] = flows(all[along]) && leaves ? 1 + (strip.x + along + strip.y) % 2 : 0;
    });
  }
};

/// Copies labels, with the highest of their type where the codes are nodata.
template <class Label>
struct LabelGround {
  View labels, codes, output;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Label* given = rowOf<const Label>(strip, labels);
    const auto* all = rowOf<const std::uint8_t>(strip, codes);
    Label* stored = rowOf<Label>(strip, output);
    strip.forEach([&](int, int x) {
      const Label label = given[x];
      stored[x] = all[x] == missingFlow ? std::numeric_limits<Label>::max() : label;
    });
  }
};

/// How far one surface lies above another.
template <class Real>
struct HeightAbove {
  View upper, lower, output;
  Real sign;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Lanes<Real, S> high = loadStrip<Real>(strip, upper, 0), low = loadStrip<Real>(strip, lower, 0);
    Lanes<float, S> above{};
    strip.forEach([&](int i, int) {
      Real ground = low[i];
      if constexpr (std::is_same_v<Real, double>) ground = ground * lower.codec.scale + lower.codec.offset;
      above[i] = static_cast<float>(sign * (high[i] - ground) + 0);
    });
    storeStrip(strip, output, 0, above);
  }
};

/// Shrinks to the highest label of some cells, which keeps thin lines whole.
struct ShrinkToHighest {
  View labels, output;
  Int3 factors;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    Lanes<float, S> highest{};
    strip.forEach([&](int i, int along) {
      const int left = (strip.x + along) * factors[0], columns = smaller(factors[0], labels.box.end[0] - left);
      // Nodata is the highest byte, and so the lowest after this.
      std::uint8_t most = 0;
      for (int y = strip.y * factors[1]; y < smaller((strip.y + 1) * factors[1], labels.box.end[1]); ++y) {
        const std::uint8_t* row = labels.as<std::uint8_t>() + labels.offset(left, y, 0);
        for (int x = 0; x < columns; ++x) most = larger(most, static_cast<std::uint8_t>(row[x] + 1));
      }
      highest[i] = most == 0 ? notANumber : most - 1.F;
    });
    storeStrip(strip, output, 0, highest);
  }
};

}  // namespace diptych::kernels::detail
