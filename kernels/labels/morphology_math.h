#pragma once

#include "kernels/filter/plane.h"
#include "kernels/labels/label_view.h"
#include "kernels/labels/morphology.h"

// Squared distances add up axis by axis, so a ball costs three lines of taps and not its volume.
namespace diptych::kernels::detail {

/// Repeats the ends of the rows, whose copies are never nearer than they are.
struct PadLabels {
  LabelView input;
  Plane<Label> plane;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    Lanes<Label, S> labels{};
    input.withCell(input.box.begin[0], strip.y, strip.z, [&](const auto* row) {
      strip.forEach([&](int i, int x) { labels[i] = row[input.box.hold(0, strip.x + x) - input.box.begin[0]]; });
    });
    Label* padded = plane.at(strip);
    strip.forEach([&](int i, int x) { padded[x] = labels[i]; });
  }
};

enum class Morph { dilate, erode, erodeAroundNodata };

/// What is known of each cell after some axes, in planes of one shape.
struct Nearness {
  Label* label = nullptr;    ///< The nearest; in a plain erosion always the cell's own.
  float* nearest = nullptr;  ///< The squared distance to it.
  float* other = nullptr;    ///< That to the nearest cell of any other value.
};

struct BallAxis {
  Plane<Label> original;
  Ball ball;
  int axis;
  bool isFirst, isLast;
  Nearness from, to;
  LabelView output;
};

template <Morph morph>
struct MorphAlongAxis : BallAxis {
  template <bool first, class S>
  DIPTYCH_PORTABLE void search(const S& strip, Lanes<Label, S>& label, Lanes<float, S>& nearest,
                               Lanes<float, S>& other) const {
    const std::int64_t centre = original.offset(strip.x, strip.y, strip.z), pitch = original.pitch(axis);
    const int index = axis == 0 ? strip.x : axis == 1 ? strip.y : strip.z, reach = ball.reach[axis];
    const int last = original.box.hold(axis, index + reach) - index;
    for (int step = original.box.hold(axis, index - reach) - index; step <= last; ++step) {
      const float cost = ball.cost(axis, step);
      const std::int64_t tap = centre + step * pitch;
      strip.forEach([&](int i, int x) {
        const Label met = from.label[tap + x], own = label[i];
        float toOther = infinity, toMet = 0;
        if constexpr (!first && morph != Morph::dilate) toOther = from.other[tap + x] + cost;
        if constexpr (first && morph != Morph::erode) {
          toMet = (morph == Morph::dilate ? output.isObject(met) : !output.isNodata(met)) ? 0 : infinity;
        } else if constexpr (morph != Morph::erode) {
          toMet = from.nearest[tap + x];
        }
        toMet += cost;
        if constexpr (morph == Morph::erode) {
          other[i] = smallerNumber(other[i], met == own ? toOther : cost);
        } else {
          const float before = nearest[i];
          const Label onTie = toMet == before ? smaller(met, own) : own;
          const float toSecond = toMet < before ? smallerNumber(before, toOther) : toMet;
          if constexpr (morph != Morph::dilate) other[i] = smallerNumber(other[i], met == own ? toOther : toSecond);
          label[i] = toMet < before ? met : morph == Morph::dilate ? onTie : own;
          nearest[i] = smallerNumber(before, toMet);
        }
      });
    }
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const std::int64_t centre = original.offset(strip.x, strip.y, strip.z);
    Lanes<Label, S> label{};
    Lanes<float, S> nearest{}, other{};
    strip.forEach([&](int i, int x) {
      label[i] = from.label[centre + x];
      nearest[i] = other[i] = infinity;
    });
    isFirst ? search<true>(strip, label, nearest, other) : search<false>(strip, label, nearest, other);
    if (!isLast) {
      if constexpr (morph != Morph::erode) {
        strip.forEach([&](int i, int x) { to.label[centre + x] = label[i]; });
        strip.forEach([&](int i, int x) { to.nearest[centre + x] = nearest[i]; });
      }
      if constexpr (morph != Morph::dilate) strip.forEach([&](int i, int x) { to.other[centre + x] = other[i]; });
      return;
    }
    strip.forEach([&](int i, int) {
      const Label found = label[i];
      label[i] = (morph == Morph::dilate ? nearest[i] <= ball.limit : other[i] > ball.limit) ? found : 0;
    });
    if (output.nodata != 0) {
      strip.forEach([&](int i, int x) {
        const Label found = label[i];
        label[i] = original.data[centre + x] == output.nodata ? output.nodata : found;
      });
    }
    output.write(strip, label);
  }
};

}  // namespace diptych::kernels::detail
