#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

/// A symmetric filter along one axis.
struct Taps {
  int radius = 0;
  /// From the centre outwards. Along x there may be one such set per row of the input, one after another.
  std::vector<float> weights{1};
};

/// Radius floor(4 sigma + 0.5), with weights that sum to 1.
Taps gaussianTaps(double sigmaCells);

struct SeparableFilter {
  std::array<Taps, 3> taps;
  Int3 size{1, 1, 1};  ///< Of the whole grid.
  /// Keeps missing cells out of the sums, divides by the weight of the rest, and leaves missing cells missing.
  bool skipsNodata = false;
  bool reflects = true;           ///< At the border. Otherwise nothing lies beyond it, which needs `skipsNodata`.
  bool keepsLastChannel = false;  ///< For alpha.
  bool subtracts = false;         ///< Gives the input minus the filtered value.
};

/// `input` holds the output's box and the radii around it, as far as the grid goes.
void filterSeparably(Stream& stream, const View& input, const View& output, const SeparableFilter& filter);

}  // namespace diptych::kernels
