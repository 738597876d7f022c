#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/tiling.h"
#include "kernels/warp/warp_math.h"

namespace diptych::kernels {
namespace {

constexpr int cellsPerThread = 4;
constexpr int threadsPerBlock = 256;
constexpr std::size_t mostTasksPerLaunch = 65535;

/// A warp covers a compact patch, so that it touches few cache lines however the map turns it.
__host__ __device__ constexpr Int3 threadsOf(int dimensions) {
  return dimensions == 3 ? Int3{8, 8, 4} : Int3{16, 16, 1};
}

struct TiledProgram : WarpProgram {
  Tiling tiling;
};

template <int dimensions, int channels, bool bent>
__device__ __forceinline__ void warpThread(const TiledProgram& task) {
  if (blockIdx.x >= task.tiling.bricks()) return;
  constexpr int runAxis = dimensions - 1;
  const Int3 thread{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y), static_cast<int>(threadIdx.z)};
  Run<dimensions, cellsPerThread, runAxis> run{task.tiling.corner(blockIdx.x)};
  bool wanted = true;
  repeat<dimensions>([&](int axis) {
    const int cells = axis == runAxis ? cellsPerThread : 1;
    run.first[axis] += thread[axis] * cells;
    wanted &= run.first[axis] + cells > task.output.box.begin[axis] && run.first[axis] < task.output.box.end[axis];
  });
  if (wanted) warpRun<channels, bent>(run, task);
}

template <int dimensions, int channels, bool bent>
__global__ void __launch_bounds__(threadsPerBlock, bent || channels > 1 ? 3 : 4)
    warpKernel(const TiledProgram* __restrict__ tasks) {
  warpThread<dimensions, channels, bent>(tasks[blockIdx.y]);
}

/// A lone affine task comes as a kernel parameter, which the GPU reads for free.
template <int dimensions>
__global__ void __launch_bounds__(threadsPerBlock, 4) affineKernel(const __grid_constant__ TiledProgram task) {
  warpThread<dimensions, 1, false>(task);
}

template <class T>
const T* sendAll(Stream& stream, std::span<const WarpTask* const> tasks, std::vector<T> WarpTask::* list) {
  std::vector<T> all;
  for (const WarpTask* task : tasks) all.insert(all.end(), (task->*list).begin(), (task->*list).end());
  return stream.send(all);
}

void launch(Stream& stream, std::span<const WarpTask* const> tasks) {
  const Int3 threads = threadsOf(tasks.front()->dimensions);
  Int3 brick = threads;
  brick[tasks.front()->dimensions - 1] *= cellsPerThread;

  const Bend* bends = sendAll(stream, tasks, &WarpTask::bends);
  const PointOp* ops = sendAll(stream, tasks, &WarpTask::ops);
  const bool bent = bends != nullptr;
  std::vector<TiledProgram> programs;
  programs.reserve(tasks.size());
  unsigned mostBricks = 0;
  for (const WarpTask* task : tasks) {
    const int bendCount = task->bends.size(), opCount = task->ops.size();
    programs.push_back({{*task, bends, ops, bendCount, opCount}, Tiling::aligned(task->output.box, brick)});
    mostBricks = std::max(mostBricks, programs.back().tiling.bricks());
    bends += bendCount;
    ops += opCount;
  }

  const dim3 grid(mostBricks, programs.size()), block(threads[0], threads[1], threads[2]);
  withShape(*tasks.front(), [&](auto dimensionCount, auto channelCount) {
    constexpr int dimensions = decltype(dimensionCount)::value, channels = decltype(channelCount)::value;
    if (channels == 1 && !bent && programs.size() == 1) {
      affineKernel<dimensions><<<grid, block, 0, stream.cuda()>>>(programs.front());
    } else {
      // Only colour pictures are common enough in long lists to deserve a kernel without bends.
      constexpr bool alwaysBent = dimensions != 2 || channels != 3;
      const auto kernel = bent ? warpKernel<dimensions, channels, true> : warpKernel<dimensions, channels, alwaysBent>;
      kernel<<<grid, block, 0, stream.cuda()>>>(stream.send(programs));
    }
  });
  checkLaunch();
}

}  // namespace

void warpOnGpu(Stream& stream, std::span<const WarpTask> tasks) {
  std::map<std::tuple<bool, int, int>, std::vector<const WarpTask*>> byShape;
  for (const WarpTask& task : tasks) {
    if (task.output.box.cells() == 0) continue;
    byShape[{task.produces == WarpOutput::values, task.dimensions, task.channels}].push_back(&task);
  }
  for (const auto& [shape, alike] : byShape) {
    for (std::size_t first = 0; first < alike.size(); first += mostTasksPerLaunch) {
      launch(stream, std::span(alike).subspan(first, std::min(mostTasksPerLaunch, alike.size() - first)));
    }
  }
}

}  // namespace diptych::kernels
