#pragma once

#include <cstdint>
#include <vector>

#include "core/data/description.h"

namespace diptych {

struct Patch;

/// Stands for the colour channels together, where a channel's number is asked for.
constexpr int allColours = -1;

/// The distribution of what is on screen, from a sample of it.
struct Histogram {
  static constexpr int mostBins = 128;

  std::int64_t count = 0;  ///< Of the sampled values. With none, the rest means nothing.
  Interval extent;         ///< The smallest and the largest, between which the bins lie.
  Interval bulk;           ///< All but the outermost thousandth at either end.
  double mean = 0, deviation = 0;
  std::vector<int> bins;
};

/// Leaves out values that are not finite.
Histogram histogramOf(const std::vector<const Patch*>& patches, int channel);

}  // namespace diptych
