#pragma once

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// Fills nodata from the valid cells around it. Each cell first takes a mean of linear interpolations along the lines
// through it that end in valid cells on both sides. Smoothing at falling strides then takes out the streaks. Both are
// means of pairs that straddle the cell, so a plane stays that plane, and no value lies beyond those around the void.
namespace diptych::kernels::detail {

struct VoidLine {
  int x, y;  ///< One step, from centre to centre, so that both ends are exactly in line with the cell.
  float stepLength = 1;
  int mostSteps = 0;  ///< From one end to the other.
};

struct VoidFilling {
  std::array<VoidLine, 16> lines{{{1, 0},
                                  {0, 1},
                                  {1, 1},
                                  {1, -1},
                                  {2, 1},
                                  {2, -1},
                                  {1, 2},
                                  {1, -2},  //
                                  {3, 1},
                                  {3, -1},
                                  {1, 3},
                                  {1, -3},
                                  {3, 2},
                                  {3, -2},
                                  {2, 3},
                                  {2, -3}}};

  /// How far along an axis the cells lie that a result depends on.
  int margin(int axis) const;
};

constexpr int voidScratchBytesPerCell = 10;

/// `heights` holds the output's cells and their margin, as far as the raster goes. Valid cells are copied exactly.
void fillVoids(Stream& stream, const View& heights, const View& output, const VoidFilling& filling);

}  // namespace diptych::kernels::detail
