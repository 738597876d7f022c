#pragma once

#include "kernels/warp/programs.cuh"

// Linear sampling under an affine map is the commonest warp. Its kernels give the general kernel's values in a third of
// the instructions: the stored type is fixed, offsets are 32-bit, and a thread's set-up serves several runs.
namespace diptych::kernels {

/// True if a tap outside the source is simply the fill.
__device__ __forceinline__ bool hasPlainBorder(const Sampler& sampler) {
  return sampler.border == Border::constant && !sampler.holdsEdge;
}

/// Computes the runs that lie beside nodata or a border that needs thought: those whose bit is set, counted from
/// `first`. Call it last. As one arm of a branch it would overwrite uniform registers that CUDA 13.0 still uses in the
/// other.
template <int channels, class R>
__device__ __noinline__ void warpCellByCell(const TiledProgram& task, Int3 first, unsigned runs) {
  Run<R::dimensions, 1, R::axis> cell{first};
#pragma unroll 1
  for (int i = 0; runs >> i / R::capacity != 0; ++i, ++cell.first[R::axis]) {
    if (runs >> i / R::capacity & 1) warpRun<channels, false>(cell, task);
  }
}

/// Each gives the launcher for a task that its kernel is tuned for, and otherwise null.
Launcher gatherLauncher(const WarpTask& task);
Launcher stagedLauncher(const Stream& stream, const WarpTask& task);

}  // namespace diptych::kernels
