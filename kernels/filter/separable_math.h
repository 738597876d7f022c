#pragma once

#include "kernels/runtime/view.h"
#include "kernels/warp/border.h"

namespace diptych::kernels {

/// Decodes to plain floats. With `weighted`, each value is followed by its weight: 1, or 0 for both if it is missing.
struct UnpackCell {
  View input, output;
  bool weighted;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    float* cell = output.as<float>() + output.offset(x, y, z);
    for (int channel = 0; channel < input.channels; ++channel) {
      const float value = input.load(input.offset(x, y, z) + channel);
      *cell++ = weighted && isMissing(value) ? 0 : value;
      if (weighted) *cell++ = isMissing(value) ? 0 : 1;
    }
  }
};

struct PackCell {
  View original, filtered, output;
  bool weighted, keepsLastChannel, subtracts;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const float* cell = filtered.as<float>() + filtered.offset(x, y, z);
    for (int channel = 0; channel < output.channels; ++channel, cell += weighted ? 2 : 1) {
      const float before = original.load(original.offset(x, y, z) + channel);
      const float mean = weighted ? cell[0] / cell[1] : cell[0];
      const bool kept = isMissing(before) || (keepsLastChannel && channel == output.channels - 1);
      output.store(output.offset(x, y, z) + channel, kept ? before : subtracts ? before - mean : mean);
    }
  }
};

/// One axis of a filter, between views of plain floats. Sums run from the outermost pair of taps inwards.
struct FilterLine {
  View input, output;
  int axis, size, radius;
  bool reflects;
  const float* weights;
  int weightsPerRow, firstRow;

  DIPTYCH_PORTABLE const float* weightsOfRow(int y) const {
    return weights + std::int64_t{y - firstRow} * weightsPerRow;
  }

  /// The offset from a cell at `index` to the tap `step` further, or false if there is none.
  DIPTYCH_PORTABLE bool findTap(int index, int step, std::int64_t& offset) const {
    const int tap = beyondBorder(index + step, size, reflects ? Border::reflect : Border::constant);
    offset = (tap - index) * (axis == 0 ? input.channels : axis == 1 ? input.rowPitch : input.slicePitch);
    return tap != outside;
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int index = axis == 0 ? x : axis == 1 ? y : z;
    const float* weight = weightsOfRow(y);
    for (int channel = 0; channel < input.channels; ++channel) {
      const float* centre = input.as<float>() + input.offset(x, y, z) + channel;
      const auto tap = [&](int step) {
        std::int64_t offset = 0;
        return findTap(index, step, offset) ? centre[offset] : 0;
      };
      float sum = 0;
      for (int k = radius; k > 0; --k) sum = fmaf(weight[k], tap(-k) + tap(k), sum);
      output.as<float>()[output.offset(x, y, z) + channel] = fmaf(weight[0], *centre, sum);
    }
  }
};

}  // namespace diptych::kernels
