#pragma once

#include "kernels/warp/shapes/shape.h"

namespace diptych::kernels::detail {

template <int dimensions, int channels>
void warpBrick(const WarpProgram& task, const Box& brick) {
  const Int3& start = task.output.box.begin;
  for (int z = larger(brick.begin[2], start[2]); z < brick.end[2]; ++z) {
    for (int y = larger(brick.begin[1], start[1]); y < brick.end[1]; ++y) {
      for (int cube = brick.begin[0]; cube < brick.end[0]; cube += anchorSpacing) {
        const int x = larger(cube, start[0]), count = smaller(cube + anchorSpacing, brick.end[0]) - x;
        if (count > 0) warpRun<channels, true>(Run<dimensions, anchorSpacing, 0>{{x, y, z}, count}, task);
      }
    }
  }
}

// Not DIPTYCH_VECTORISED: GCC leaves the sampling loop out of a clone, where it would call a function for each fma.
template <int dimensions, int channels>
__attribute__((target("avx2,fma"), flatten)) void warpBrickWithAvx2(const WarpProgram& task, const Box& brick) {
  warpBrick<dimensions, channels>(task, brick);
}

template <int dimensions, int channels>
BrickWarper brickWarper() {
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return hasAvx2 ? warpBrickWithAvx2<dimensions, channels> : warpBrick<dimensions, channels>;
}

}  // namespace diptych::kernels::detail
