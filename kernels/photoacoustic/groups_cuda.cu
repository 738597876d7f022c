// A group of layers shares each delay. Its traces are first interleaved as [detector][sample][layer], so that eight
// threads read a pixel's samples of all layers as whole lines, which is the most that a multiprocessor can deliver.
#include <cuda_pipeline.h>

#include <algorithm>

#include "kernels/photoacoustic/launch.cuh"
#include "kernels/runtime/shared_memory.cuh"

namespace diptych::kernels {
namespace {

constexpr int groupLayers = 64, quadsPerSample = groupLayers / 4;
constexpr int pixelsPerBlock = 256, pixelsPerThread = 8, threadsPerPixel = 8;
static_assert(pixelsPerThread == threadsPerPixel, "each thread finds the delays of one pixel");
constexpr int detectorsPerStage = 2, detectorsRangedTogether = pixelsPerBlock;

struct SampleRange {
  int first, count;
};

/// The samples of a detector that the pixels of a box read.
DIPTYCH_PORTABLE SampleRange samplesFor(const BackprojectLaunch& launch, const Box& box, const Detector& detector) {
  const Float3 a = pixelAt(launch.given, box.begin[0], box.begin[1], box.begin[2]);
  const Float3 b = pixelAt(launch.given, box.end[0] - 1, box.end[1] - 1, box.end[2] - 1);
  const Float3 at{detector.x, detector.y, detector.z};
  Float3 nearest{}, farthest{};
  for (int axis = 0; axis < 3; ++axis) {
    nearest[axis] = clamped(at[axis], smaller(a[axis], b[axis]), larger(a[axis], b[axis]));
    farthest[axis] = fabsf(a[axis] - at[axis]) > fabsf(b[axis] - at[axis]) ? a[axis] : b[axis];
  }
  const auto sampleAt = [&](Float3 pixel) {
    return delayOf(pixel, detector, launch.given.firstSampleDelay, launch.length).sample;
  };
  // One more at each end for the rounding of roots, and one to interpolate with.
  return {sampleAt(nearest) - 1, sampleAt(farthest) - sampleAt(nearest) + 4};
}

/// Only the samples that some pixel can reach are interleaved.
struct Interleaved {
  float* values;
  SampleRange samples;
  int detectorCount;

  __device__ float* at(int group, int detector, int sample) const {
    return values +
           ((std::int64_t{group} * detectorCount + detector) * samples.count + (sample - samples.first)) * groupLayers;
  }
};

__global__ void interleaveKernel(const __grid_constant__ BackprojectLaunch launch, const Interleaved target) {
  __shared__ float tile[groupLayers][33];
  const int pieces = (target.samples.count + 31) / 32, detector = blockIdx.x / pieces, group = blockIdx.y;
  const int first = target.samples.first + blockIdx.x % pieces * 32, sample = first + threadIdx.x;
#pragma unroll
  for (int i = 0; i < groupLayers / 8; ++i) {
    const int slot = threadIdx.y + 8 * i, layer = group * groupLayers + slot;
    const bool there = layer < launch.layerCount && sample >= 0 && sample < launch.length;
    tile[slot][threadIdx.x] = there ? launch.layers[layer].signals[detector * launch.tracePitch + sample] : 0;
  }
  __syncthreads();
  for (int i = threadIdx.y; i < 32 && first + i < target.samples.first + target.samples.count; i += 8) {
    float* row = target.at(group, detector, first + i);
    row[threadIdx.x] = tile[threadIdx.x][i];
    row[threadIdx.x + 32] = tile[threadIdx.x + 32][i];
  }
}

template <class T>
struct alignas(16) OfThread {
  std::array<T, pixelsPerThread> pixels;
};

/// The delays of a few detectors, found while those before them are summed.
struct StageDelays {
  std::array<std::array<OfThread<int>, pixelsPerBlock / pixelsPerThread>, detectorsPerStage> offsets;
  std::array<std::array<OfThread<float>, pixelsPerBlock / pixelsPerThread>, detectorsPerStage> fractions;
};

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): offsets within one trace fit 32 bits
/// With `windowed`, the samples that the block reads of a detector are copied ahead into `windowLength` lines of shared
/// memory, where no read waits for a miss.
template <bool interpolates, bool windowed>
__global__ void __launch_bounds__(pixelsPerBlock, 2)
    groupKernel(const __grid_constant__ BackprojectLaunch launch, const Interleaved source, int windowLength) {
  extern __shared__ float4 windows[];
  __shared__ StageDelays delays[2];
  __shared__ SampleRange ranges[detectorsRangedTogether];
  const Box brick = launch.tiling.brick(blockIdx.x);
  const int myPixel = threadIdx.x;
  const Int3 mine = launch.pixel(myPixel);
  const Float3 position = pixelAt(launch.given, brick.hold(0, mine[0]), brick.hold(1, mine[1]), brick.hold(2, mine[2]));
  const auto windowOf = [&](int stage, int slot) {
    return (stage % 2 * detectorsPerStage + slot) * windowLength * quadsPerSample;
  };

  const auto prepare = [&](int stage) {
    if (windowed && stage * detectorsPerStage % detectorsRangedTogether == 0) {
      const int detector = stage * detectorsPerStage + threadIdx.x;
      if (detector < launch.detectorCount) {
        ranges[threadIdx.x] = samplesFor(launch, brick, launch.detectors[detector]);
      }
      __syncthreads();
    }
#pragma unroll
    for (int slot = 0; slot < detectorsPerStage; ++slot) {
      const int detector = stage * detectorsPerStage + slot;
      if (detector >= launch.detectorCount) break;
      const Delay delay = delayOf(position, launch.detectors[detector], launch.given.firstSampleDelay, launch.length);
      int offset = delay.sample * quadsPerSample;
      if constexpr (windowed) {
        const SampleRange range = ranges[detector % detectorsRangedTogether];
        const auto* from = reinterpret_cast<const float4*>(source.at(blockIdx.y, detector, range.first));
#pragma unroll 1
        for (int i = myPixel; i < range.count * quadsPerSample; i += pixelsPerBlock) {
          __pipeline_memcpy_async(windows + windowOf(stage, slot) + i, from + i, sizeof(float4));
        }
        offset += windowOf(stage, slot) - range.first * quadsPerSample;
      }
      // A thread's pixels are four apart, so that a warp's four threads of a layer store side by side.
      const int owner = myPixel / (4 * pixelsPerThread) * 4 + myPixel % 4, p = myPixel / 4 % pixelsPerThread;
      delays[stage % 2].offsets[slot][owner].pixels[p] = offset * sizeof(float4);
      if constexpr (interpolates) delays[stage % 2].fractions[slot][owner].pixels[p] = delay.fraction;
    }
    __pipeline_commit();
  };

  constexpr int quads = quadsPerSample / threadsPerPixel;
  const int lane = threadIdx.x % threadsPerPixel, owner = threadIdx.x / threadsPerPixel;
  std::array<std::array<float4, quads>, pixelsPerThread> sums{};
  prepare(0);
  for (int stage = 0; stage * detectorsPerStage < launch.detectorCount; ++stage) {
    __pipeline_wait_prior(0);
    __syncthreads();
    prepare(stage + 1);
#pragma unroll
    for (int slot = 0; slot < detectorsPerStage; ++slot) {
      const int detector = stage * detectorsPerStage + slot;
      if (detector >= launch.detectorCount) break;
      const float4* lines = windowed ? windows : reinterpret_cast<const float4*>(source.at(blockIdx.y, detector, 0));
      const OfThread<int> offsets = delays[stage % 2].offsets[slot][owner];
      const OfThread<float> fractions = interpolates ? delays[stage % 2].fractions[slot][owner] : OfThread<float>{};
#pragma unroll
      for (int p = 0; p < pixelsPerThread; ++p) {
        const auto* samples =
            reinterpret_cast<const float4*>(reinterpret_cast<const char*>(lines + lane) + offsets.pixels[p]);
#pragma unroll
        for (int q = 0; q < quads; ++q) {
          float4 v = samples[q * threadsPerPixel];
          if constexpr (interpolates) {
            const float4 next = samples[q * threadsPerPixel + quadsPerSample];
            const float t = fractions.pixels[p];
            v = {mix(v.x, next.x, t), mix(v.y, next.y, t), mix(v.z, next.z, t), mix(v.w, next.w, t)};
          }
          float4& sum = sums[p][q];
          sum = {sum.x + v.x, sum.y + v.y, sum.z + v.z, sum.w + v.w};
        }
      }
    }
  }

#pragma unroll
  for (int p = 0; p < pixelsPerThread; ++p) {
    const auto [x, y, z] = launch.pixel(owner / 4 * 4 * pixelsPerThread + 4 * p + owner % 4);
    if (!brick.contains(x, y, z)) continue;
#pragma unroll
    for (int i = 0; i < 4 * quads; ++i) {
      const int layer = blockIdx.y * groupLayers + (i / 4 * threadsPerPixel + lane) * 4 + i % 4;
      const float4& sum = sums[p][i / 4];
      const float value = i % 4 == 0 ? sum.x : i % 4 == 1 ? sum.y : i % 4 == 2 ? sum.z : sum.w;
      if (layer < launch.layerCount) launch.layers[layer].image[launch.image.offset(x, y, z)] = value;
    }
  }
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

SampleRange reachedSamples(const Backprojection& work, const BackprojectLaunch& launch) {
  int first = launch.length, end = -2;
  for (const Detector& detector : work.detectors) {
    const SampleRange range = samplesFor(launch, launch.image.box, detector);
    first = smaller(first, range.first);
    end = larger(end, range.first + range.count);
  }
  // The host's roots round differently from the GPU's.
  constexpr int margin = 2;
  return {first - margin, end - first + 2 * margin};
}

/// No two pixels of a block are farther apart than its diagonal.
int longestWindow(const BackprojectLaunch& launch) {
  const auto extent = [&](int axis) { return (launch.shape[axis] - 1.) * launch.given.step[axis]; };
  return static_cast<int>(std::min<double>(std::hypot(extent(0), extent(1), extent(2)), launch.length + 2)) + 6;
}

}  // namespace

void sumInGroups(Stream& stream, const Backprojection& work, BackprojectLaunch launch) {
  launch.setPixelsPerBlock(pixelsPerBlock);
  const unsigned groups = (launch.layerCount + groupLayers - 1) / groupLayers;
  Interleaved traces{nullptr, reachedSamples(work, launch), launch.detectorCount};
  traces.values =
      stream.scratch<float>(std::size_t{groups} * launch.detectorCount * traces.samples.count * groupLayers);
  const dim3 pieces((traces.samples.count + 31) / 32 * launch.detectorCount, groups);
  interleaveKernel<<<pieces, dim3(32, 8), 0, stream.cuda()>>>(launch, traces);

  const int length = longestWindow(launch);
  const std::size_t bytes = sizeof(float) * 2 * detectorsPerStage * length * groupLayers;
  const std::size_t room =
      sharedBytesForTwoBlocks(stream) - 2 * sizeof(StageDelays) - detectorsRangedTogether * sizeof(SampleRange);
  const bool windowed = bytes <= room;
  const auto kernel = launch.given.interpolates ? (windowed ? groupKernel<true, true> : groupKernel<true, false>)
                                                : (windowed ? groupKernel<false, true> : groupKernel<false, false>);
  allowSharedBytes(kernel, room);
  kernel<<<dim3(launch.tiling.bricks(), groups), pixelsPerBlock, windowed ? bytes : 0, stream.cuda()>>>(launch, traces,
                                                                                                        length);
}

}  // namespace diptych::kernels
