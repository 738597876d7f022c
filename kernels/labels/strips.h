#pragma once

#include "kernels/labels/label_view.h"

// Functors for `forEachStrip` that make or change labels. Nodata becomes the output's, or else the background.
namespace diptych::kernels::detail {

/// Values are compared as the `Real` that holds them, so that a float of 0.1 lies on a break of 0.1.
template <class Real>
struct Classify {
  View input, output;
  /// On the device: two limits for each channel, between which the label is 1; or else breaks that serve them all.
  const double* levels;
  int breaks;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    for (int channel = 0; channel < output.channels; ++channel) {
      const auto values = loadStrip<Real>(strip, input, channel);
      Lanes<float, S> labels{};
      if (breaks == 0) {
        const double* limits = levels + std::int64_t{2} * channel;
        const auto low = static_cast<Real>(limits[0]), high = static_cast<Real>(limits[1]);
        strip.forEach([&](int i, int) { labels[i] = values[i] > low && values[i] <= high ? 1 : 0; });
      }
      for (int k = 0; k < breaks; ++k) {
        const auto level = static_cast<Real>(levels[k]);
        const float below = k == 0 ? 1 : 0;
        strip.forEach([&](int i, int) { labels[i] += values[i] >= level ? below + 1 : below; });
      }
      strip.forEach([&](int i, int) {
        const float label = labels[i];
        labels[i] = isMissing(values[i]) ? notANumber : label;
      });
      storeStrip(strip, output, channel, labels);
    }
  }
};

/// The first of the largest among the channels that have a value.
template <class Real>
struct LargestChannel {
  View input, output;
  int channels;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    Lanes<Real, S> largest{};
    Lanes<float, S> labels{};
    strip.forEach([&](int i, int) { largest[i] = labels[i] = notANumber; });
    for (int channel = 0; channel < channels; ++channel) {
      const auto values = loadStrip<Real>(strip, input, channel);
      strip.forEach([&](int i, int) {
        const Real value = values[i], before = largest[i];
        const float label = labels[i];
        const bool wins = !(value <= before) && !isMissing(value);
        labels[i] = wins ? static_cast<float>(channel) : label;
        largest[i] = wins ? value : before;
      });
    }
    storeStrip(strip, output, 0, labels);
  }
};

struct Relabel {
  struct Pair {
    double from, to;
  };
  View input, output;
  const Pair* pairs;  ///< On the device, by `from`.
  int count;
  bool keepsOthers;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    for (int channel = 0; channel < output.channels; ++channel) {
      const auto labels = loadStrip<double>(strip, input, channel);
      double last = notANumber, mapped = notANumber;
      strip.forEach([&](int i, int x) {
        if (labels[i] != last) {
          last = labels[i];
          int first = 0;
          for (int end = count; first < end;) {
            const int middle = (first + end) / 2;
            (pairs[middle].from < last ? first : end) = pairs[middle].from < last ? middle + 1 : middle;
          }
          const bool isListed = first < count && pairs[first].from == last;
          mapped = isListed ? pairs[first].to : keepsOthers || isMissing(last) ? last : 0;
        }
        output.store(output.offset(strip.x + x, strip.y, strip.z) + channel, mapped);
      });
    }
  }
};

/// Takes other labels only where the first are the background.
struct FillBackground {
  LabelView first, others, output;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    auto labels = first.read(strip);
    const auto filling = others.read(strip);
    strip.forEach([&](int i, int) { labels[i] |= labels[i] == 0 ? filling[i] : 0; });
    output.write(strip, labels);
  }
};

/// The distances of labelled cells, and with `isSigned` minus those of the background.
struct JoinDistances {
  LabelView labels;
  View inside, outside, output;
  bool isSigned;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const auto own = labels.read(strip);
    auto distances = loadStrip(strip, inside, 0);
    if (isSigned) {
      const auto beyond = loadStrip(strip, outside, 0);
      strip.forEach([&](int i, int) { distances[i] -= beyond[i]; });
    }
    strip.forEach([&](int i, int) { distances[i] += labels.isNodata(own[i]) ? notANumber : 0; });
    storeStrip(strip, output, 0, distances);
  }
};

}  // namespace diptych::kernels::detail
