#include <algorithm>

#include "kernels/photoacoustic/backproject_math.h"
#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels {
namespace {

struct Layer {
  const float* signals;
  float* image;
};

struct Launch {
  BackprojectParameters given;
  const Detector* detectors;
  const Layer* layers;
  int detectorCount, layerCount, length;
  std::int64_t tracePitch;
  View image;  ///< Of the first layer; the others are laid out alike.
  Tiling tiling;
  Int3 shape;

  __device__ Int3 pixel(int number) const {
    const Int3 corner = tiling.corner(blockIdx.x);
    return {corner[0] + number % shape[0], corner[1] + number / shape[0] % shape[1],
            corner[2] + number / (shape[0] * shape[1])};
  }
};

constexpr int pixelsPerBlock = 128;

/// Every method, from the traces as they lie: a thread per pixel, with a few layers sharing each delay.
template <int layers, bool interpolates, bool plain>
__global__ void __launch_bounds__(pixelsPerBlock) pixelKernel(const __grid_constant__ Launch launch) {
  const auto [x, y, z] = launch.pixel(threadIdx.x);
  if (!launch.image.box.contains(x, y, z)) return;
  const BackprojectParameters& given = launch.given;
  const Float3 pixel = pixelAt(given, x, y, z);
  const bool windowed = !plain && given.hasAperture;
  const Aperture aperture = windowed ? Aperture(given, pixel, launch.detectors, launch.detectorCount) : Aperture();

  const int firstLayer = blockIdx.y * layers;
  std::array<const float*, layers> traces;
  std::array<Sums, layers> sums;
#pragma unroll
  for (int i = 0; i < layers; ++i) traces[i] = launch.layers[min(firstLayer + i, launch.layerCount - 1)].signals;
#pragma unroll 4
  for (int d = 0; d < launch.detectorCount; ++d) {
    const Detector detector = launch.detectors[d];
    const Delay delay = delayOf(pixel, detector, given.firstSampleDelay, launch.length);
    const float weight = windowed ? aperture.weightOf(detector, given.apodization) : 1;
#pragma unroll
    for (int i = 0; i < layers; ++i) {
      sums[i].template add<plain>(weight *
                                  sampleOf<interpolates>(traces[i] + d * launch.tracePitch, launch.length, delay));
    }
  }
#pragma unroll
  for (int i = 0; i < layers; ++i) {
    if (firstLayer + i >= launch.layerCount) break;
    launch.layers[firstLayer + i].image[launch.image.offset(x, y, z)] =
        sums[i].result(given, windowed ? aperture.count : launch.detectorCount);
  }
}

// For plain sums of many layers, a group's traces are first interleaved as [detector][sample][layer]. Eight threads
// then read a pixel's samples of all layers as whole cache lines, which is the most that the cache can deliver.
constexpr int groupLayers = 64, threadsPerPixel = 8, pixelsPerThread = 4;
constexpr int groupThreads = pixelsPerBlock / pixelsPerThread * threadsPerPixel;
constexpr int fewestLayersToInterleave = 24;

/// Only the samples that some pixel can reach are interleaved.
struct Interleaved {
  float* values;
  int firstSample, samples;

  __device__ float* at(int group, int detector, int detectorCount, int sample) const {
    return values + ((std::int64_t{group} * detectorCount + detector) * samples + (sample - firstSample)) * groupLayers;
  }
};

__global__ void interleaveKernel(const __grid_constant__ Launch launch, const Interleaved target) {
  __shared__ float tile[groupLayers][33];
  const int pieces = (target.samples + 31) / 32, detector = blockIdx.x / pieces, group = blockIdx.y;
  const int first = target.firstSample + blockIdx.x % pieces * 32, sample = first + threadIdx.x;
#pragma unroll
  for (int i = 0; i < groupLayers / 8; ++i) {
    const int slot = threadIdx.y + 8 * i, layer = group * groupLayers + slot;
    const bool there = layer < launch.layerCount && sample >= 0 && sample < launch.length;
    tile[slot][threadIdx.x] = there ? launch.layers[layer].signals[detector * launch.tracePitch + sample] : 0;
  }
  __syncthreads();
  for (int i = threadIdx.y; i < 32 && first + i < target.firstSample + target.samples; i += 8) {
    float* row = target.at(group, detector, launch.detectorCount, first + i);
    row[threadIdx.x] = tile[threadIdx.x][i];
    row[threadIdx.x + 32] = tile[threadIdx.x + 32][i];
  }
}

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): offsets within one trace fit 32 bits
template <bool interpolates>
__global__ void __launch_bounds__(groupThreads, 3)
    groupKernel(const __grid_constant__ Launch launch, const Interleaved source) {
  constexpr int quads = groupLayers / 4 / threadsPerPixel;
  const int lane = threadIdx.x % threadsPerPixel, firstPixel = threadIdx.x / threadsPerPixel * pixelsPerThread;
  const Box& box = launch.image.box;
  // The threads of a pixel take turns at its delays: each finds one for one of two detectors, and passes it round.
  const Int3 mine = launch.pixel(firstPixel + lane % pixelsPerThread);
  const Float3 position = pixelAt(launch.given, box.hold(0, mine[0]), box.hold(1, mine[1]), box.hold(2, mine[2]));
  constexpr int detectorsAtOnce = threadsPerPixel / pixelsPerThread;

  std::array<std::array<float4, quads>, pixelsPerThread> sums{};
  for (int first = 0; first < launch.detectorCount; first += detectorsAtOnce) {
    const Detector detector = launch.detectors[min(first + lane / pixelsPerThread, launch.detectorCount - 1)];
    const Delay delay = delayOf(position, detector, launch.given.firstSampleDelay, launch.length);
#pragma unroll
    for (int d = 0; d < detectorsAtOnce; ++d) {
      if (first + d >= launch.detectorCount) break;
      const auto* trace =
          reinterpret_cast<const float4*>(source.at(blockIdx.y, first + d, launch.detectorCount, 0)) + lane;
#pragma unroll
      for (int p = 0; p < pixelsPerThread; ++p) {
        const int owner = d * pixelsPerThread + p;
        const float4* samples = trace + __shfl_sync(~0U, delay.sample, owner, threadsPerPixel) * (groupLayers / 4);
        const float t = interpolates ? __shfl_sync(~0U, delay.fraction, owner, threadsPerPixel) : 0;
#pragma unroll
        for (int q = 0; q < quads; ++q) {
          float4 v = __ldg(samples + q * threadsPerPixel);
          if constexpr (interpolates) {
            const float4 next = __ldg(samples + q * threadsPerPixel + groupLayers / 4);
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
    const auto [x, y, z] = launch.pixel(firstPixel + p);
    if (!box.contains(x, y, z)) continue;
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

Interleaved reachedSamples(const Backprojection& work, const Launch& launch) {
  const Box& box = launch.image.box;
  const Float3 a = pixelAt(launch.given, box.begin[0], box.begin[1], box.begin[2]);
  const Float3 b = pixelAt(launch.given, box.end[0] - 1, box.end[1] - 1, box.end[2] - 1);
  int first = launch.length, last = -2;
  for (const Detector& detector : work.detectors) {
    const Float3 at{detector.x, detector.y, detector.z};
    Float3 nearest{}, farthest{};
    for (int axis = 0; axis < 3; ++axis) {
      nearest[axis] = clamped(at[axis], smaller(a[axis], b[axis]), larger(a[axis], b[axis]));
      farthest[axis] = fabsf(a[axis] - at[axis]) > fabsf(b[axis] - at[axis]) ? a[axis] : b[axis];
    }
    first = smaller(first, delayOf(nearest, detector, launch.given.firstSampleDelay, launch.length).sample);
    last = larger(last, delayOf(farthest, detector, launch.given.firstSampleDelay, launch.length).sample);
  }
  // The host's roots round differently from the GPU's.
  constexpr int margin = 4;
  return {nullptr, first - margin, last - first + 2 * margin};
}

void launchGroups(Stream& stream, const Backprojection& work, const Launch& launch) {
  const unsigned groups = (launch.layerCount + groupLayers - 1) / groupLayers;
  Interleaved traces = reachedSamples(work, launch);
  traces.values = stream.scratch<float>(std::size_t{groups} * launch.detectorCount * traces.samples * groupLayers);
  const dim3 pieces((traces.samples + 31) / 32 * launch.detectorCount, groups);
  interleaveKernel<<<pieces, dim3(32, 8), 0, stream.cuda()>>>(launch, traces);
  const auto kernel = launch.given.interpolates ? groupKernel<true> : groupKernel<false>;
  kernel<<<dim3(launch.tiling.bricks(), groups), groupThreads, 0, stream.cuda()>>>(launch, traces);
}

void launchPixels(Stream& stream, const Launch& launch) {
  withVariant(launch.given, [&](auto interpolatesConstant, auto plainConstant) {
    constexpr bool interpolates = decltype(interpolatesConstant)::value, plain = decltype(plainConstant)::value;
    const int layers = launch.layerCount == 1 ? 1 : 4;
    const auto kernel = layers == 1 ? pixelKernel<1, interpolates, plain> : pixelKernel<4, interpolates, plain>;
    const dim3 grid(launch.tiling.bricks(), (launch.layerCount + layers - 1) / layers);
    kernel<<<grid, pixelsPerBlock, 0, stream.cuda()>>>(launch);
  });
}

}  // namespace

void backprojectOnGpu(Stream& stream, const Backprojection& work) {
  std::vector<Layer> layers(work.images.size());
  for (std::size_t i = 0; i < layers.size(); ++i) layers[i] = {work.signals[i].as<float>(), work.images[i].as<float>()};
  const View &signals = work.signals.front(), &image = work.images.front();
  const Int3 shape = compactShape(image.box, pixelsPerBlock);
  Launch launch{work.parameters,
                stream.send(work.detectors),
                stream.send(layers),
                static_cast<int>(work.detectors.size()),
                0,
                signals.box.size(0),
                signals.rowPitch,
                image,
                {image.box, shape},
                shape};

  constexpr std::size_t mostLayersPerLaunch = 32768;
  for (std::size_t done = 0; done < layers.size(); done += launch.layerCount, launch.layers += launch.layerCount) {
    launch.layerCount = std::min(layers.size() - done, mostLayersPerLaunch);
    if (launch.given.isPlainSum() && launch.layerCount >= fewestLayersToInterleave) {
      launchGroups(stream, work, launch);
    } else {
      launchPixels(stream, launch);
    }
    checkLaunch();
  }
}

}  // namespace diptych::kernels
