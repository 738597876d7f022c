#pragma once

#include "kernels/warp/programs.cuh"
#include "kernels/warp/shapes/shape.h"

namespace diptych::kernels::detail {

constexpr int warpedCellsPerThread = 4;

template <int dimensions, int channels>
__global__ void __launch_bounds__(256, 2) warpKernel(const TiledProgram* __restrict__ tasks) {
  const TiledProgram& task = tasks[blockIdx.y];
  if (blockIdx.x >= task.tiling.bricks()) return;
  const auto run = runOfThread<Run<dimensions, warpedCellsPerThread, dimensions - 1>>(task);
  if (touches(run, task.output.box)) warpRun<channels, true>(run, task);
}

template <int dimensions, int channels>
void launchShape(Stream& stream, TaskList tasks) {
  // A warp covers a compact patch, so that it touches few cache lines however the map turns it.
  const Int3 threads = dimensions == 3 ? Int3{8, 8, 4} : Int3{16, 16, 1};
  Int3 brick = threads;
  brick[dimensions - 1] *= warpedCellsPerThread;
  const Programs programs = sendPrograms(stream, tasks, brick);
  warpKernel<dimensions, channels>
      <<<programs.grid, dim3(threads[0], threads[1], threads[2]), 0, stream.cuda()>>>(programs.onDevice);
}

}  // namespace diptych::kernels::detail
