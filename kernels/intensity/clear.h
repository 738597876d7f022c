#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// For `forEachCell`: where the last channel of `original` is 0, the colours become nodata, or again the original's.
struct ReplaceClear {
  View values, original, output;
  bool restores;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int alpha = output.channels - 1;
    const bool isClear = original.load(original.offset(x, y, z) + alpha) == 0;
    for (int channel = 0; channel <= alpha; ++channel) {
      const View& source = isClear ? original : values;
      const bool hides = isClear && !restores && channel < alpha;
      output.store(output.offset(x, y, z) + channel,
                   hides ? notANumber : source.load(source.offset(x, y, z) + channel));
    }
  }
};

}  // namespace diptych::kernels::detail
