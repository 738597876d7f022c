#pragma once

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/strip.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels::detail {

constexpr int warpLanes = 32, cellsPerThread = 4, rowsPerBlock = 8, threadsPerBlock = warpLanes * rowsPerBlock;

template <class Work>
__global__ void __launch_bounds__(threadsPerBlock)
    stripKernel(const Box box, const Tiling tiling, const __grid_constant__ Work work) {
  const Int3 corner = tiling.corner(blockIdx.x);
  const int y = corner[1] + threadIdx.y;
  int x = corner[0] + threadIdx.x;
  if (y >= box.end[1]) return;
  if (corner[0] + cellsPerThread * warpLanes <= box.end[0])
    return work(Strip<cellsPerThread, warpLanes>{x, y, corner[2], cellsPerThread});
  DIPTYCH_ROLLED
  for (; x < box.end[0]; x += warpLanes) work(Strip<1, warpLanes>{x, y, corner[2], 1});
}

template <class Work>
__global__ void __launch_bounds__(threadsPerBlock) indexKernel(int count, const __grid_constant__ Work work) {
  const unsigned index = blockIdx.x * threadsPerBlock + threadIdx.x;
  if (index < count) work(static_cast<int>(index));
}

template <class Work>
void forEachStripOnGpu(Stream& stream, const Box& box, const Work& work) {
  const Tiling tiling(box, {cellsPerThread * warpLanes, rowsPerBlock, 1});
  stripKernel<<<tiling.bricks(), dim3(warpLanes, rowsPerBlock), 0, stream.cuda()>>>(box, tiling, work);
  checkLaunch();
}

template <class Work>
void forEachIndexOnGpu(Stream& stream, int count, const Work& work) {
  indexKernel<<<(count - 1) / threadsPerBlock + 1, threadsPerBlock, 0, stream.cuda()>>>(count, work);
  checkLaunch();
}

#define DIPTYCH_STRIPS_ON_GPU(Work) template void forEachStripOnGpu(Stream&, const Box&, const Work&)
#define DIPTYCH_INDICES_ON_GPU(Work) template void forEachIndexOnGpu(Stream&, int, const Work&)

}  // namespace diptych::kernels::detail
