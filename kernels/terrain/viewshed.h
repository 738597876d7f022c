#pragma once

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// In metres.
struct Observer {
  std::array<int, 2> cell;
  float eye;             ///< Above sea level.
  float target;          ///< Above the ground.
  float radius;          ///< May be infinite.
  float metresPerValue;  ///< Of the heights.
  float dropPerSquare;   ///< How far the ground falls away, for each square metre of distance.
  /// The squared distance to an offset of (x, y) cells is xx x^2 + xy x y + yy y^2.
  float xx, xy, yy;
  int reach;  ///< The furthest that any cell can lie along an axis, and be seen. At least 1.
};

constexpr std::uint8_t unseen = 0, seen = 1, noGround = 255;

/// Writes bytes for the output's box, which may be one tile of many. The horizons of its rim are then given by their
/// places in `Padded`, as far as they lie towards the observer. Waits, and returns those of the `asked` cells.
std::vector<float> findSeen(Stream& stream, const View& heights, const Observer& observer,
                            const std::vector<float>& rimHorizons, const std::vector<int>& asked, const View& output);

}  // namespace diptych::kernels::detail
