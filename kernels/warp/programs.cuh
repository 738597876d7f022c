#pragma once

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/tiling.h"
#include "kernels/warp/warp_math.h"

// What the fused kernel's launches have in common.
namespace diptych::kernels {

struct alignas(16) TiledProgram : WarpProgram {
  Tiling tiling;
};

using TaskList = std::span<const WarpTask* const>;

struct Programs {
  const TiledProgram *onHost, *onDevice;
  dim3 grid;  ///< Bricks along x, and tasks along y.
};

/// Sends tasks and their lists to the GPU in one copy.
Programs sendPrograms(Stream& stream, TaskList tasks, Int3 brick);

using Launcher = void (*)(Stream&, TaskList);

/// This thread's first run, which lies along the last axis.
template <class R>
__device__ __forceinline__ R runOfThread(const TiledProgram& task) {
  const Int3 thread{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y), static_cast<int>(threadIdx.z)};
  R run{task.tiling.corner(blockIdx.x)};
  repeat<R::dimensions>([&](int axis) { run.first[axis] += thread[axis] * (axis == R::axis ? R::capacity : 1); });
  return run;
}

template <class R>
__device__ __forceinline__ bool touches(const R& run, const Box& box) {
  bool touching = true;
  repeat<R::dimensions>([&](int axis) {
    touching &=
        run.first[axis] + (axis == R::axis ? R::capacity : 1) > box.begin[axis] && run.first[axis] < box.end[axis];
  });
  return touching;
}

}  // namespace diptych::kernels
