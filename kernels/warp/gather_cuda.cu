// Affine warps that read their taps straight from the source: lists of RGB pictures, and volumes.
#include "kernels/warp/affine.cuh"

namespace diptych::kernels {
namespace {

constexpr int threadsPerBlock = 128;

/// The cell's place in the source. Unsigned, since the offset of a tap that is not read may wrap round.
template <int channels, class R>
__device__ __forceinline__ unsigned offsetOf(const View& source, const Located<R>& at, int i) {
  const std::array<unsigned, 3> pitch{channels, static_cast<unsigned>(source.rowPitch),
                                      static_cast<unsigned>(source.slicePitch)};
  unsigned offset = 0;
  repeat<R::dimensions>([&](int axis) { offset += (at.cell[axis][i] - source.box.begin[axis]) * pitch[axis]; });
  return offset;
}

/// With `checked`, a tap outside the source is the fill.
template <class T, int channels, bool checked, class R>
__device__ __forceinline__ void sampleTaps(const R& run, const Sampler& sampler, const Located<R>& at,
                                           RunValues<R, channels>& values) {
  const View& source = sampler.source;
  const int row = source.rowPitch, slice = source.slicePitch;
  run.forEach([&](int i) {
    const unsigned offset = offsetOf<channels>(source, at, i);
    const auto has = [&](int axis, int step) {
      return 1U * (at.cell[axis][i] + step - source.box.begin[axis]) < 1U * source.box.size(axis);
    };
    repeat<channels>([&](int c) {
      values[c][i] = interpolate(at, i, [&](int x, int y, int z) -> float {
        if (checked && !(has(0, x) && has(1, y) && (R::dimensions == 2 || has(R::dimensions - 1, z))))
          return sampler.fill;
        return __ldg(source.as<T>() + static_cast<int>(offset + y * row + z * slice) + (x * channels + c));
      });
    });
  });
}

/// Two neighbouring RGB pixels come in two or three aligned words, where single bytes would take six loads.
template <class R>
__device__ __forceinline__ void sampleWords(const R& run, const View& source, const Located<R>& at,
                                            RunValues<R, 3>& values) {
  const unsigned lead = reinterpret_cast<std::uintptr_t>(source.data) % 4, row = source.rowPitch;
  const auto* words = reinterpret_cast<const unsigned*>(source.data - lead);
  run.forEach([&](int i) {
    std::array<std::array<unsigned, 2>, 2> pairs;
    repeat<2>([&](int y) {
      const unsigned byte = lead + offsetOf<3>(source, at, i) + y * row;
      const unsigned* first = words + byte / 4;
      const unsigned a = __ldg(first), b = __ldg(first + 1), c = byte % 4 == 3 ? __ldg(first + 2) : 0;
      pairs[y] = {__funnelshift_r(a, b, 8 * byte), __funnelshift_r(b, c, 8 * byte)};
    });
    repeat<3>([&](int c) {
      values[c][i] = interpolate(at, i, [&](int x, int y, int) -> float {
        const int k = 3 * x + c;
        // The conversion unit is slow, so the upper row's bytes go into the low bits of 2^23 instead.
        if (y == 0) return __uint_as_float(__byte_perm(pairs[y][k / 4], 0x4B000000, 0x7440 + k % 4)) - 0x1p23F;
        return static_cast<std::uint8_t>(pairs[y][k / 4] >> 8 * (k % 4));
      });
    });
  });
}

/// Computes `runs` runs, one behind the other.
template <class T, int channels, class R>
__device__ __forceinline__ void warpRuns(const TiledProgram& task, const PointOp* ops, R run, int runs) {
  const Sampler& sampler = task.sampler;
  const Box& source = sampler.source.box;
  Positions<R> positions = startPositions(run, task.map);
  const Int3 first = run.first;
  unsigned left = 0;
#pragma unroll 1
  for (int k = 0; k < runs; ++k, run.first[R::axis] += R::capacity) {
    if (!touches(run, task.output.box)) continue;
    placeRun(run, task.map, positions);
    const Located<R> at = locate(run, positions, 0);
    // A run is straight, so its ends tell where all of it lies.
    bool inside = true, beyond = false;
    repeat<R::dimensions>([&](int axis) {
      const int low = min(at.cell[axis].front(), at.cell[axis].back()),
                high = max(at.cell[axis].front(), at.cell[axis].back());
      inside &= low >= source.begin[axis] && high < source.end[axis] - 1;
      beyond |= high < source.begin[axis] - 1 || low >= source.end[axis];
    });

    RunValues<R, channels> values;
    if (__all_sync(__activemask(), inside)) {
      if constexpr (channels == 3) {
        sampleWords(run, sampler.source, at, values);
      } else {
        sampleTaps<T, channels, false>(run, sampler, at, values);
      }
    } else if (__all_sync(__activemask(), beyond)) {
      repeat<channels>([&](int c) { values[c].fill(sampler.fill); });
    } else {
      sampleTaps<T, channels, true>(run, sampler, at, values);
    }
    const bool certain = inside && !std::is_floating_point_v<T>;
    if (certain || ((inside || hasPlainBorder(sampler)) && isComplete<channels>(run, values))) {
      applyPointOps<channels>(run, task, ops, values);
      storeRun<channels>(run, task, values);
    } else {
      left |= 1U << k;
    }
  }
  __syncwarp();
  if (left) warpCellByCell<channels, R>(task, first, left);
}

using PictureRun = Run<2, 4, 1>;
constexpr int pictureRuns = 4, mostPictureOps = 8;
constexpr Int3 pictureBrick{32, PictureRun::capacity * pictureRuns, 1};
constexpr int bricksPerBlock = threadsPerBlock / pictureBrick[0];

template <class T>
__device__ __forceinline__ const T* copyToShared(const T* from, int count, uint4* to) {
  for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < count * sizeof(T) / sizeof(uint4); i += threadsPerBlock) {
    to[i] = reinterpret_cast<const uint4*>(from)[i];
  }
  return reinterpret_cast<const T*>(to);
}

__global__ void __launch_bounds__(threadsPerBlock, 8) picturesKernel(const TiledProgram* __restrict__ tasks) {
  // Read from the list, each of a task's numbers would stall the warp anew.
  __shared__ uint4 taskWords[sizeof(TiledProgram) / sizeof(uint4)];
  __shared__ uint4 opWords[mostPictureOps * sizeof(PointOp) / sizeof(uint4)];
  const TiledProgram& listed = tasks[blockIdx.y];
  const TiledProgram& task = *copyToShared(&listed, 1, taskWords);
  const PointOp* ops = copyToShared(listed.ops, listed.opCount, opWords);
  __syncthreads();
  const unsigned brick = blockIdx.x * bricksPerBlock + threadIdx.y;
  if (brick >= task.tiling.bricks()) return;
  PictureRun run{task.tiling.corner(brick)};
  run.first[0] += threadIdx.x;
  warpRuns<std::uint8_t, 3>(task, ops, run, pictureRuns);
}

void launchPictures(Stream& stream, TaskList tasks) {
  const Programs programs = sendPrograms(stream, tasks, pictureBrick);
  const dim3 grid((programs.grid.x + bricksPerBlock - 1) / bricksPerBlock, programs.grid.y);
  picturesKernel<<<grid, dim3(pictureBrick[0], bricksPerBlock), 0, stream.cuda()>>>(programs.onDevice);
}

using VolumeRun = Run<3, 4, 2>;
constexpr int volumeRuns = 4;
constexpr Int3 volumeBrick{8, 16, VolumeRun::capacity * volumeRuns};

/// A lone task comes as a kernel parameter, which costs nothing to read.
template <class T>
__global__ void __launch_bounds__(threadsPerBlock, 8) volumeKernel(const __grid_constant__ TiledProgram task) {
  warpRuns<T, 1>(task, task.ops, runOfThread<VolumeRun>(task), volumeRuns);
}

template <class T>
void launchVolumes(Stream& stream, TaskList tasks) {
  for (const TiledProgram& task : std::span(sendPrograms(stream, tasks, volumeBrick).onHost, tasks.size())) {
    volumeKernel<T><<<task.tiling.bricks(), dim3(volumeBrick[0], volumeBrick[1]), 0, stream.cuda()>>>(task);
  }
}

}  // namespace

Launcher gatherLauncher(const WarpTask& task) {
  const ValueType type = task.sampler.source.codec.type;
  if (task.dimensions == 2) {
    return task.channels == 3 && type == ValueType::uint8 && task.ops.size() <= mostPictureOps ? launchPictures
                                                                                               : nullptr;
  }
  if (task.channels != 1) return nullptr;
  return type == ValueType::float32 ? launchVolumes<float>
         : type == ValueType::int16 ? launchVolumes<std::int16_t>
                                    : nullptr;
}

}  // namespace diptych::kernels
