#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// A way leads to one of the eight neighbours: 0 is east, and the rest follow clockwise. ESRI's code for it is 2^way.
constexpr int wayCount = 8;
/// Beside those codes: for a cell that passes no water on, and for nodata.
constexpr std::uint8_t noFlow = 0, missingFlow = 255;

DIPTYCH_PORTABLE int codeOf(int way) { return 1 << way; }
DIPTYCH_PORTABLE int oppositeOf(int way) { return way ^ 4; }
DIPTYCH_PORTABLE bool flows(int code) { return code != noFlow && code != missingFlow; }
DIPTYCH_PORTABLE int wayOf(int code) {
  return ((code & 0xAA) != 0 ? 1 : 0) + ((code & 0xCC) != 0 ? 2 : 0) + ((code & 0xF0) != 0 ? 4 : 0);
}

/// How a grid lies: the columns and rows of a step to the east, and of one to the south.
struct Compass {
  std::array<int, 2> east{1, 0}, south{0, 1};

  DIPTYCH_PORTABLE int cellsAlong(int axis, int way) const {
    // Two bits for each way, which hold the step plus one.
    constexpr int eastward = 0x901A, southward = 0x01A9;
    return ((eastward >> 2 * way & 3) - 1) * east[axis] + ((southward >> 2 * way & 3) - 1) * south[axis];
  }
};

/// Numbers the cells of a plane box and of the rim of one cell around it, so that no kernel tests for the edge.
struct Padded {
  Box box;

  DIPTYCH_PORTABLE int stride() const { return box.size(0) + 2; }
  DIPTYCH_PORTABLE int count() const { return stride() * (box.size(1) + 2); }
  DIPTYCH_PORTABLE int at(int x, int y) const { return (y - box.begin[1] + 1) * stride() + x - box.begin[0] + 1; }
  DIPTYCH_PORTABLE int xOf(int cell) const { return cell % stride() - 1 + box.begin[0]; }
  DIPTYCH_PORTABLE int yOf(int cell) const { return cell / stride() - 1 + box.begin[1]; }
  DIPTYCH_PORTABLE bool isInside(int cell) const { return box.contains(xOf(cell), yOf(cell), 0); }
  DIPTYCH_PORTABLE int stepOf(const Compass& compass, int way) const {
    return compass.cellsAlong(0, way) + compass.cellsAlong(1, way) * stride();
  }

  /// The rim's cells have places of their own: its first row, its last, and then both ends of each row between.
  DIPTYCH_PORTABLE int rimCount() const { return 2 * (stride() + box.size(1)); }
  DIPTYCH_PORTABLE int rimCell(int place) const {
    const int beyondRows = place - 2 * stride();
    if (beyondRows < 0) return place < stride() ? place : count() + beyondRows;
    return (beyondRows / 2 + 1) * stride() + beyondRows % 2 * (stride() - 1);
  }
  DIPTYCH_PORTABLE int rimPlace(int cell) const {
    if (cell < stride()) return cell;
    if (cell >= count() - stride()) return cell - count() + 2 * stride();
    return 2 * (stride() + cell / stride() - 1) + (cell % stride() == 0 ? 0 : 1);
  }

  /// The part of a view that lies in the box or on its rim.
  Box reachedOf(const Box& view) const {
    Box part = view;
    for (int axis = 0; axis < 2; ++axis) {
      part.begin[axis] = larger(view.begin[axis], box.begin[axis] - 1);
      part.end[axis] = smaller(view.end[axis], box.end[axis] + 1);
    }
    return part;
  }
};

}  // namespace diptych::kernels::detail
