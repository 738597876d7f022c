#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// Where a ray passes between a cell and the next one in its row, or in its column.
struct Crossing {
  int x, y;  ///< From the cell that the ray starts at.
  bool nextInColumn;
  float share;  ///< Of the way to that next cell, which is not read if this is 0.
};

struct SunRay {
  std::vector<Crossing> crossings;
  /// How far the ray has risen at each crossing, in the heights' values: one for each, or that many for each row of
  /// the output.
  std::vector<float> rises;
  float upward = 1;  ///< -1 for depths.
};

/// 1 where the ground stays under the ray, else 0. `heights` is plain floats, with NaN for what is missing, and holds
/// every crossing of every cell of the output.
void findSunlit(Stream& stream, const View& heights, const View& output, const SunRay& ray);

}  // namespace diptych::kernels::detail
