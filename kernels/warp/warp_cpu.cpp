#include "kernels/runtime/parallel.h"
#include "kernels/runtime/tiling.h"
#include "kernels/warp/warp_math.h"

namespace diptych::kernels {
namespace {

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

// Compact bricks keep the source of a turned or bent map in the cache.
void warpOnCpu(const WarpTask& task) {
  const WarpProgram program{task,
                            task.bends.data(),
                            task.ops.data(),
                            task.toWorld.data(),
                            static_cast<int>(task.bends.size()),
                            static_cast<int>(task.ops.size())};
  const Tiling tiling = Tiling::aligned(task.output.box, task.dimensions == 3 ? Int3{64, 16, 16} : Int3{256, 32, 1});
  withShape(task, [&](auto dimensions, auto channels) {
    const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const auto compute = hasAvx2 ? warpBrickWithAvx2<dimensions(), channels()> : warpBrick<dimensions(), channels()>;
    parallelFor(tiling.bricks(), 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t brick = first; brick < last; ++brick) compute(program, tiling.brick(brick));
    });
  });
}

}  // namespace

void warp(Stream& stream, std::span<const WarpTask> tasks) {
  if (stream.isGpu()) return warpOnGpu(stream, tasks);
  parallelFor(std::ssize(tasks), 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) warpOnCpu(tasks[i]);
  });
}

}  // namespace diptych::kernels
