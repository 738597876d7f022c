#pragma once

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels {

template <class Cell>
__global__ void forEachCellKernel(const Box box, const Tiling tiling, const __grid_constant__ Cell cell) {
  const Int3 corner = tiling.corner(blockIdx.x);
  const int x = corner[0] + threadIdx.x, y = corner[1] + threadIdx.y;
  if (x < box.end[0] && y < box.end[1]) cell(x, y, corner[2]);
}

template <class Cell>
void forEachCellOnGpu(Stream& stream, const Box& box, const Cell& cell) {
  const Int3 shape = box.size(1) < 8 ? Int3{256, 1, 1} : Int3{32, 8, 1};
  const Tiling tiling(box, shape);
  forEachCellKernel<<<tiling.bricks(), dim3(shape[0], shape[1]), 0, stream.cuda()>>>(box, tiling, cell);
  checkLaunch();
}

#define DIPTYCH_ON_GPU(Cell) template void forEachCellOnGpu(Stream&, const Box&, const Cell&)

}  // namespace diptych::kernels
