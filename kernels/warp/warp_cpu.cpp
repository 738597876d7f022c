#include "kernels/runtime/parallel.h"
#include "kernels/runtime/tiling.h"
#include "kernels/warp/shapes/shape.h"

namespace diptych::kernels {
namespace {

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
    const detail::BrickWarper compute = detail::brickWarper<dimensions(), channels()>();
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
