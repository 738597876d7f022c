#pragma once

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// Some of the axes of an exact Euclidean distance transform. Between them a cell holds a squared distance.
struct DistanceAxes {
  static constexpr double bytesPerCell = 4.6;

  int first = 0, last = 2;
  Float3 weights{1, 1, 1};  ///< The squared length of a cell along each axis, in `unit`s.
  float unit = 1;
  bool finishes = true;    ///< No axis follows, so the result is the distance itself.
  bool toObjects = false;  ///< Instead of to the background. With nothing to measure to, the distance is infinite.
};

/// The views hold whole lines along those axes. `input` is labels if x is among them, and else plain floats like
/// `output`, which is other memory.
void measureDistances(Stream& stream, const View& input, const View& output, const DistanceAxes& axes);

}  // namespace diptych::kernels::detail
