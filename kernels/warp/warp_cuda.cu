#include <algorithm>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "kernels/warp/affine.cuh"

namespace diptych::kernels {
namespace {

constexpr int cellsPerThread = 4;
constexpr int threadsPerBlock = 256;
constexpr std::size_t mostTasksPerLaunch = 65535;

template <int dimensions, int channels>
__global__ void __launch_bounds__(threadsPerBlock, 2) warpKernel(const TiledProgram* __restrict__ tasks) {
  const TiledProgram& task = tasks[blockIdx.y];
  if (blockIdx.x >= task.tiling.bricks()) return;
  const auto run = runOfThread<Run<dimensions, cellsPerThread, dimensions - 1>>(task);
  if (touches(run, task.output.box)) warpRun<channels, true>(run, task);
}

void launchGeneral(Stream& stream, TaskList tasks) {
  // A warp covers a compact patch, so that it touches few cache lines however the map turns it.
  const int dimensions = tasks.front()->dimensions;
  const Int3 threads = dimensions == 3 ? Int3{8, 8, 4} : Int3{16, 16, 1};
  Int3 brick = threads;
  brick[dimensions - 1] *= cellsPerThread;
  const Programs programs = sendPrograms(stream, tasks, brick);
  withShape(*tasks.front(), [&](auto dimensionCount, auto channelCount) {
    warpKernel<decltype(dimensionCount)::value, decltype(channelCount)::value>
        <<<programs.grid, dim3(threads[0], threads[1], threads[2]), 0, stream.cuda()>>>(programs.onDevice);
  });
}

Launcher launcherFor(const Stream& stream, const WarpTask& task) {
  const View& source = task.sampler.source;
  const bool plain = !source.codec.isScaled && isMissing(source.codec.narrowNodata) && source.channels == task.channels;
  const bool small = source.slicePitch * (source.box.size(2) + 1) < std::numeric_limits<int>::max();
  const bool affine =
      task.produces == WarpOutput::values && task.bends.empty() && task.sampler.interpolation == Interpolation::linear;
  if (!plain || !small || !affine) return launchGeneral;
  if (const Launcher staged = stagedLauncher(stream, task)) return staged;
  const Launcher gather = gatherLauncher(task);
  return gather ? gather : launchGeneral;
}

}  // namespace

Programs sendPrograms(Stream& stream, TaskList tasks, Int3 brick) {
  std::size_t bytes = tasks.size() * sizeof(TiledProgram), used = bytes;
  for (const WarpTask* task : tasks) {
    bytes +=
        std::span(task->bends).size_bytes() + std::span(task->ops).size_bytes() + std::span(task->toWorld).size_bytes();
  }
  const Stream::Letter letter = stream.newLetter(bytes);
  const auto place = [&]<class T>(const std::vector<T>& list) {
    static_assert(sizeof(T) % alignof(TiledProgram) == 0);
    std::ranges::uninitialized_copy(list, std::span(reinterpret_cast<T*>(letter.onHost + used), list.size()));
    return reinterpret_cast<const T*>(letter.onDevice + std::exchange(used, used + list.size() * sizeof(T)));
  };

  auto* programs = reinterpret_cast<TiledProgram*>(letter.onHost);
  dim3 grid(0, tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const WarpTask& task = *tasks[i];
    const Tiling tiling = Tiling::aligned(task.output.box, brick);
    const int bendCount = task.bends.size(), opCount = task.ops.size();
    new (programs + i)
        TiledProgram{{task, place(task.bends), place(task.ops), place(task.toWorld), bendCount, opCount}, tiling};
    grid.x = std::max(grid.x, tiling.bricks());
  }
  stream.sendLetter(letter);
  return {programs, reinterpret_cast<const TiledProgram*>(letter.onDevice), grid};
}

void warpOnGpu(Stream& stream, std::span<const WarpTask> tasks) {
  std::map<std::tuple<Launcher, bool, int, int>, std::vector<const WarpTask*>> byKernel;
  for (const WarpTask& task : tasks) {
    if (task.output.box.cells() == 0) continue;
    byKernel[{launcherFor(stream, task), task.produces == WarpOutput::values, task.dimensions, task.channels}]
        .push_back(&task);
  }
  for (const auto& [kernel, alike] : byKernel) {
    for (std::size_t first = 0; first < alike.size(); first += mostTasksPerLaunch) {
      const TaskList some = std::span(alike).subspan(first, std::min(mostTasksPerLaunch, alike.size() - first));
      std::get<Launcher>(kernel)(stream, some);
      checkLaunch();
    }
  }
}

}  // namespace diptych::kernels
