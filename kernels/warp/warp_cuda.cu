#include <algorithm>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "kernels/warp/affine.cuh"
#include "kernels/warp/shapes/shape.h"

namespace diptych::kernels {
namespace {

constexpr std::size_t mostTasksPerLaunch = 65535;

void launchGeneral(Stream& stream, TaskList tasks) {
  withShape(*tasks.front(), [&](auto dimensions, auto channels) {
    detail::launchShape<decltype(dimensions)::value, decltype(channels)::value>(stream, tasks);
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
