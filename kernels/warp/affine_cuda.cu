// Linear sampling under an affine map, the commonest warp, in a third of the general kernel's instructions and with the
// same values: the stored type is fixed, offsets are 32-bit, and a thread's set-up serves several runs.
#include "kernels/warp/programs.cuh"

namespace diptych::kernels {
namespace {

constexpr int threadsPerBlock = 128;

template <int dimensions>
using AffineRun = Run<dimensions, 4, dimensions - 1>;

template <int dimensions, int channels>
__device__ __noinline__ void warpGenerally(const TiledProgram& task, int x, int y, int z) {
  warpRun<channels, false>(AffineRun<dimensions>{{x, y, z}}, task);
}

/// With `checked`, a tap outside the source is the fill.
template <class T, int channels, bool checked, class R>
__device__ __forceinline__ void sample(const R& run, const Sampler& sampler, const Located<R>& at,
                                       RunValues<R, channels>& values) {
  const View& source = sampler.source;
  const int row = source.rowPitch, slice = source.slicePitch;
  run.forEach([&](int i) {
    Int3 cell{};
    repeat<R::dimensions>([&](int axis) { cell[axis] = at.cell[axis][i] - source.box.begin[axis]; });
    // Unsigned, since the offset of a tap that is not read may wrap round.
    const auto offset = 1U * cell[0] * channels + 1U * cell[1] * row + 1U * cell[2] * slice;
    repeat<channels>([&](int c) {
      values[c][i] = interpolate(at, i, [&](int x, int y, int z) -> float {
        const auto has = [&](int axis, int step) { return 1U * (cell[axis] + step) < 1U * source.box.size(axis); };
        if (checked && !(has(0, x) && has(1, y) && (R::dimensions == 2 || has(2, z)))) return sampler.fill;
        return __ldg(source.as<T>() + static_cast<int>(offset + y * row + z * slice) + (x * channels + c));
      });
    });
  });
}

template <class T, int dimensions, int channels>
__device__ __forceinline__ void warpRuns(const TiledProgram& task, int runs) {
  using R = AffineRun<dimensions>;
  if (blockIdx.x >= task.tiling.bricks()) return;
  const Sampler& sampler = task.sampler;
  const Box& source = sampler.source.box;
  const bool plainBorder = sampler.border == Border::constant && !sampler.holdsEdge;
  const int stride = R::capacity * (dimensions == 3 ? blockDim.z : blockDim.y);

  R run = runOfThread<R>(task);
  Positions<R> positions = startPositions(run, task.map);
#pragma unroll 1
  for (; runs > 0; --runs, run.first[R::axis] += stride) {
    if (!touches(run, task.output.box)) continue;
    placeRun(run, task.map, positions);
    const Located<R> at = locate(run, positions, 0);
    // A run is straight, so its ends tell where all of it lies.
    bool inside = true, beyond = false;
    repeat<dimensions>([&](int axis) {
      const int low = min(at.cell[axis].front(), at.cell[axis].back()),
                high = max(at.cell[axis].front(), at.cell[axis].back());
      inside &= low >= source.begin[axis] && high < source.end[axis] - 1;
      beyond |= high < source.begin[axis] - 1 || low >= source.end[axis];
    });

    RunValues<R, channels> values;
    if (__all_sync(__activemask(), inside)) {
      sample<T, channels, false>(run, sampler, at, values);
    } else if (__all_sync(__activemask(), beyond)) {
      repeat<channels>([&](int c) { run.forEach([&](int i) { values[c][i] = sampler.fill; }); });
    } else {
      sample<T, channels, true>(run, sampler, at, values);
    }
    bool settled = inside || plainBorder;
    if (std::is_floating_point_v<T> || !inside) {
      repeat<channels>([&](int c) { run.forEach([&](int i) { settled &= !isMissing(values[c][i]); }); });
    }
    if (!settled) {
      warpGenerally<dimensions, channels>(task, run.first[0], run.first[1], run.first[2]);
      continue;
    }
    applyPointOps<channels>(run, task, values);
    storeRun<channels>(run, task, values);
  }
}

template <class T, int dimensions, int channels>
__global__ void __launch_bounds__(threadsPerBlock, 5) listKernel(const TiledProgram* __restrict__ tasks, int runs) {
  warpRuns<T, dimensions, channels>(tasks[blockIdx.y], runs);
}

/// A lone task comes as a kernel parameter, which costs nothing to read.
template <class T, int dimensions, int channels>
__global__ void __launch_bounds__(threadsPerBlock, 5) loneKernel(const __grid_constant__ TiledProgram task, int runs) {
  warpRuns<T, dimensions, channels>(task, runs);
}

template <class T, int dimensions, int channels>
void launch(Stream& stream, TaskList tasks) {
  const Int3 threads = dimensions == 3 ? Int3{16, 8, 1} : Int3{32, 4, 1};
  const int runs = dimensions == 3 ? 4 : 2;
  Int3 brick = threads;
  brick[dimensions - 1] *= AffineRun<dimensions>::capacity * runs;
  const Programs programs = sendPrograms(stream, tasks, brick);
  const dim3 block(threads[0], threads[1], threads[2]);
  if constexpr (dimensions == 3) {
    for (const TiledProgram& task : std::span(programs.onHost, tasks.size())) {
      loneKernel<T, dimensions, channels><<<task.tiling.bricks(), block, 0, stream.cuda()>>>(task, runs);
    }
  } else {
    listKernel<T, dimensions, channels><<<programs.grid, block, 0, stream.cuda()>>>(programs.onDevice, runs);
  }
}

using Launcher = void (*)(Stream&, TaskList);

Launcher launcherFor(const WarpTask& task) {
  const ValueType type = task.sampler.source.codec.type;
  if (task.dimensions == 2)
    return task.channels == 3 && type == ValueType::uint8 ? launch<std::uint8_t, 2, 3> : nullptr;
  if (task.channels != 1) return nullptr;
  return type == ValueType::float32 ? launch<float, 3, 1>
         : type == ValueType::int16 ? launch<std::int16_t, 3, 1>
                                    : nullptr;
}

}  // namespace

bool suitsAffineKernel(const WarpTask& task) {
  const View& source = task.sampler.source;
  const bool plain = !source.codec.isScaled && isMissing(source.codec.narrowNodata) && source.channels == task.channels;
  const bool small = source.slicePitch * (source.box.size(2) + 1) < std::numeric_limits<int>::max();
  return task.produces == WarpOutput::values && task.bends.empty() &&
         task.sampler.interpolation == Interpolation::linear && plain && small && launcherFor(task);
}

void launchAffine(Stream& stream, TaskList tasks) { launcherFor (*tasks.front())(stream, tasks); }

}  // namespace diptych::kernels
