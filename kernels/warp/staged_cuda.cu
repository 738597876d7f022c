// A turned float volume's taps lie on many cache lines, and looking those up bounds a gather. Here a block first copies
// the source under its brick into shared memory, in whole sectors.
#include <cuda_pipeline.h>

#include <optional>

#include "kernels/runtime/shared_memory.cuh"
#include "kernels/warp/affine.cuh"

namespace diptych::kernels {
namespace {

constexpr int side = 16, threadsPerBlock = side * side;
using BrickRun = Run<3, 8, 2>;

// A thread copies one column of chunks through the slices of the stage.
constexpr int chunk = 4, mostColumns = 32, mostRows = threadsPerBlock / (mostColumns / chunk);
// These pitches spread the rows and slices over the banks.
constexpr int rowPitch = 36, slicePhase = 20;
constexpr float roundingMargin = 0.01F;

/// The box of source cells that holds any brick's taps.
struct Stage {
  Int3 size;
  int slicePitch;
  Float3 lowest, centre;  ///< Of a brick's positions, from that of its first cell.
  /// A chunk is needed if, on each output axis, `toOutput` takes it to within `reach` of the brick's centre.
  std::array<Float3, 3> toOutput;
  Float3 reach;

  std::size_t bytes() const { return sizeof(float) * slicePitch * size[2]; }
};

/// Where one brick's stage lies in the source.
struct Placement {
  Int3 origin;
  Float3 fromCentre;
  bool missesSource;
};

__device__ __forceinline__ Placement place(const TiledProgram& task, const Stage& stage, Int3 corner) {
  const Run<3, 1, 2> first{corner};
  const auto at = locate(first, startPositions(first, task.map), 0);
  const Box& source = task.sampler.source.box;
  Placement placed{};
  repeat<3>([&](int axis) {
    int origin = at.cell[axis][0] + __float2int_rd(at.fraction[axis][0] + stage.lowest[axis]);
    if (axis == 0) origin -= (origin - source.begin[0]) & (chunk - 1);
    placed.origin[axis] = origin;
    placed.fromCentre[axis] = (origin - at.cell[axis][0]) - at.fraction[axis][0] - stage.centre[axis];
    placed.missesSource |= origin >= source.end[axis] || origin + stage.size[axis] <= source.begin[axis];
  });
  return placed;
}

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): these kernels take small sources only
__device__ __forceinline__ void fillStage(const View& source, const Stage& stage, const Placement& placed,
                                          float outside, float* cells) {
  const int x = threadIdx.x % (mostColumns / chunk) * chunk, y = threadIdx.x / (mostColumns / chunk);
  if (x >= stage.size[0] || y >= stage.size[1]) return;
  const Float3 top{placed.fromCentre[0] + x + (chunk - 1) / 2.F, placed.fromCentre[1] + y, placed.fromCentre[2]};
  float firstNeeded = 0, lastNeeded = stage.size[2] - 1;
  repeat<3>([&](int axis) {
    const Float3& row = stage.toOutput[axis];
    const float slicesPerCell = quotient(1, row[2]), half = stage.reach[axis] * fabsf(slicesPerCell);
    const float middle = -fmaf(row[0], top[0], fmaf(row[1], top[1], row[2] * top[2])) * slicesPerCell;
    firstNeeded = fmaxf(firstNeeded, middle - half);
    lastNeeded = fminf(lastNeeded, middle + half);
  });

  const Box& box = source.box;
  const auto [left, back, bottom] = placed.origin;
  const int first = __float2int_ru(firstNeeded), last = __float2int_rd(lastNeeded);
  const int firstThere = box.begin[2] - bottom, lastThere = box.end[2] - 1 - bottom;
  const int columnsThere = box.contains(left + x, back + y, box.begin[2]) ? box.end[0] - (left + x) : 0;
  const float* from = source.as<float>() + source.offset(left + x, back + y, bottom);
  float* to = cells + y * rowPitch + x;
  const int pitch = source.slicePitch;
  if (columnsThere >= chunk && first >= firstThere && last <= lastThere) {
    // A warp keeps to one slice, so that its chunks share sectors.
#pragma unroll 4
    for (int z = 0; z < stage.size[2]; ++z, from += pitch, to += stage.slicePitch) {
      if (z >= first && z <= last) __pipeline_memcpy_async(to, from, chunk * sizeof(float));
    }
  } else {
#pragma unroll 1
    for (int z = first; z <= last; ++z) {
      const int there = z >= firstThere && z <= lastThere ? columnsThere : 0;
      float* target = to + z * stage.slicePitch;
      if (there >= chunk) {
        __pipeline_memcpy_async(target, from + z * pitch, chunk * sizeof(float));
      } else {
        const auto cell = [&](int i) { return i < there ? from[z * pitch + i] : outside; };
        *reinterpret_cast<float4*>(target) = {cell(0), cell(1), cell(2), outside};
      }
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

__global__ void __launch_bounds__(threadsPerBlock, 2)
    stagedKernel(const __grid_constant__ TiledProgram task, const __grid_constant__ Stage stage) {
  extern __shared__ __align__(16) float cells[];  // NOLINT(modernize-avoid-c-arrays): its size comes with the launch
  const Box& output = task.output.box;
  BrickRun run{{(output.begin[0] & -side) + static_cast<int>(blockIdx.x) * side,
                (output.begin[1] & -side) + static_cast<int>(blockIdx.y) * side,
                (output.begin[2] & -side) + static_cast<int>(blockIdx.z) * side}};
  const Placement placed = place(task, stage, run.first);
  const float outside = hasPlainBorder(task.sampler) ? task.sampler.fill : notANumber;
  if (!placed.missesSource) fillStage(task.sampler.source, stage, placed, outside, cells);
  Positions<BrickRun> positions = startPositions(run, task.map);
  __syncthreads();

  run.first[0] += threadIdx.x % side;
  run.first[1] += threadIdx.x / side;
  const Int3 first = run.first;
  unsigned left = 0;
#pragma unroll 1
  for (int k = 0; k < side / BrickRun::capacity; ++k, run.first[2] += BrickRun::capacity) {
    if (!touches(run, output)) continue;
    RunValues<BrickRun, 1> values;
    values[0].fill(outside);
    if (!placed.missesSource) {
      placeRun(run, task.map, positions);
      const Located<BrickRun> at = locate(run, positions, 0);
      run.forEach([&](int i) {
        const auto local = [&](int axis) { return at.cell[axis][i] - placed.origin[axis]; };
        const float* corner = cells + (local(0) + local(1) * rowPitch + local(2) * stage.slicePitch);
        values[0][i] =
            interpolate(at, i, [&](int x, int y, int z) { return corner[x + y * rowPitch + z * stage.slicePitch]; });
      });
    }
    if (isComplete<1>(run, values)) {
      applyPointOps<1>(run, task, task.ops, values);
      storeRun<1>(run, task, values);
    } else {
      left |= 1U << k;
    }
  }
  __syncwarp();
  if (left) warpCellByCell<1, BrickRun>(task, first, left);
}

std::optional<std::array<Float3, 3>> inverseOf(const std::array<Double3, 3>& m) {
  const auto cofactor = [&](int r, int c) {
    return m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
           m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
  };
  const double determinant = m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
  // A map that enlarges this much reads little, which a gather does well.
  if (std::abs(determinant) < 0.2) return {};
  std::array<Float3, 3> inverse{};
  for (int k = 0; k < 9; ++k) inverse[k / 3][k % 3] = cofactor(k % 3, k / 3) / determinant;
  return inverse;
}

std::optional<Stage> stageFor(const IndexMap& map) {
  const auto inverse = inverseOf(map.linear);
  if (!inverse) return {};
  Stage stage{.toOutput = *inverse};
  for (int axis = 0; axis < 3; ++axis) {
    float range = 0;
    for (const float step : map.narrow[axis]) {
      range += std::abs(step) * (side - 1);
      stage.centre[axis] += step * (side - 1) / 2;
    }
    if (range > mostColumns) return {};
    stage.lowest[axis] = stage.centre[axis] - range / 2 - roundingMargin;
    stage.size[axis] = static_cast<int>(range + 2 * roundingMargin) + 3 + (axis == 0 ? chunk - 1 : 0);

    Float3& row = stage.toOutput[axis];
    // The kernel divides by this one.
    if (std::abs(row[2]) < 1e-4F) row[2] = 1e-4F;
    stage.reach[axis] = (side - 1) / 2.F + (chunk + 1) / 2.F * std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]) +
                        5 * roundingMargin;
  }
  if (stage.size[0] > mostColumns || stage.size[1] > mostRows) return {};
  stage.slicePitch = stage.size[1] * rowPitch;
  stage.slicePitch += (slicePhase - stage.slicePitch) & 31;
  return stage;
}

void launchStaged(Stream& stream, TaskList tasks) {
  allowSharedBytes(stagedKernel, sharedBytesForTwoBlocks(stream));
  for (const TiledProgram& task : std::span(sendPrograms(stream, tasks, {side, side, side}).onHost, tasks.size())) {
    const Stage stage = *stageFor(task.map);
    const Box& box = task.output.box;
    const auto bricks = [&](int axis) { return (box.end[axis] - 1) / side - box.begin[axis] / side + 1; };
    stagedKernel<<<dim3(bricks(0), bricks(1), bricks(2)), threadsPerBlock, stage.bytes(), stream.cuda()>>>(task, stage);
  }
}

}  // namespace

Launcher stagedLauncher(const Stream& stream, const WarpTask& task) {
  const View& source = task.sampler.source;
  if (task.dimensions != 3 || task.channels != 1 || source.codec.type != ValueType::float32) return nullptr;
  const bool aligned = reinterpret_cast<std::uintptr_t>(source.data) % (chunk * sizeof(float)) == 0 &&
                       source.rowPitch % chunk == 0 && source.slicePitch % chunk == 0;
  bool fillsBricks = true;
  for (int axis = 0; axis < 3; ++axis) {
    fillsBricks &= task.output.box.size(axis) >= 2 * side && task.output.box.size(axis) < 65535;
  }
  const std::optional<Stage> stage = stageFor(task.map);
  return aligned && fillsBricks && stage && stage->bytes() <= sharedBytesForTwoBlocks(stream) ? launchStaged : nullptr;
}

}  // namespace diptych::kernels
