#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// A functor for `forEachCell`. Cells outside `inner` continue the slope within it: 2 x edge - mirror image.
struct ContinueSlope {
  View heights, output;
  Box inner;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const auto at = [&](int column, int row) { return heights.load(heights.offset(column, row, z)); };
    const int edgeX = clamped(x, inner.begin[0], inner.end[0] - 1),
              edgeY = clamped(y, inner.begin[1], inner.end[1] - 1);
    float height = at(x, y);
    if ((edgeX != x || edgeY != y) && !isMissing(height)) {
      const float edge = at(edgeX, edgeY), continued = edge + (edge - at(2 * edgeX - x, 2 * edgeY - y));
      height = isMissing(continued) ? height : continued;
    }
    output.store(output.offset(x, y, z), height);
  }
};

}  // namespace diptych::kernels::detail
