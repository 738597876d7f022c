// A block takes two detectors from the pixels to their filtered misfit without leaving shared memory: it scatters in
// fixed point, where the order of a sum does not matter, and filters the two traces as one complex line.
#include "kernels/photoacoustic/projector_math.h"
#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/shared_memory.cuh"

namespace diptych::kernels::detail {
namespace {

using Surface = Couplant::Surface;
using Line = Complex<float>;

constexpr int pairThreads = 1024, tileSide = 32;
/// A warp gathers for 8 by 4 pixels, whose samples lie close; several warps share those pixels' detectors.
constexpr int gatherWidth = 8, gatherHeight = 8, gatherSlices = 4;
constexpr unsigned allLanes = ~0U;

struct InBlock {
  template <class Body>
  DIPTYCH_PORTABLE void operator()([[maybe_unused]] int count, [[maybe_unused]] const Body& body) const {
#ifdef __CUDA_ARCH__
    for (int i = threadIdx.x; i < count; i += pairThreads) body(i);
    __syncthreads();
#endif
  }
};

struct Launch {
  ModelShape shape;
  const TraceWindow* windows;
  const Line *roots, *response, *weighting;
  Line* spilledLines;  ///< One for each block, if shared memory is too small.
  int* crowding;       ///< For each pair of detectors: the most pixels that reach one sample.
  float* turned;       ///< The images as [layer][x][y].
  float* peaks;        ///< The largest magnitude in each of their tiles.
  int tiles;
  float2* table;  ///< What is gathered: each sample, and the rise to the next.
};

/// The two detectors of a block. An odd one at the end goes with a copy of itself, which is not stored.
struct Pair {
  const ModelShape& shape;
  int first, count;
  TraceWindow windows[2];

  __device__ explicit Pair(const Launch& launch)
      : shape(launch.shape),
        first(2 * blockIdx.x),
        count(min(2, shape.detectors - first)),
        windows{launch.windows[first], launch.windows[first + count - 1]} {}

  /// Among the windows of all layers.
  __device__ std::size_t at(int trace, int sample) const {
    return blockIdx.y * shape.samples() + static_cast<std::size_t>(first + min(trace, count - 1)) * shape.windowLength +
           sample;
  }
};

template <bool spills>
__device__ Line* lineOf(const Launch& launch) {
  extern __shared__ Line sharedLine[];
  if (!spills) return sharedLine;
  return launch.spilledLines + (std::size_t{blockIdx.y} * gridDim.x + blockIdx.x) * launch.shape.lineLength;
}

__device__ float largestInWarp(float value) {
  for (int apart = 16; apart > 0; apart /= 2) value = fmaxf(value, __shfl_xor_sync(allLanes, value, apart));
  return value;
}

__global__ void turnKernel(const __grid_constant__ Launch launch, const float* images) {
  __shared__ float tile[tileSide][tileSide + 1], peaks[tileSide];
  const int width = launch.shape.width, height = launch.shape.height, across = (width + tileSide - 1) / tileSide;
  const int left = blockIdx.x % across * tileSide, top = blockIdx.x / across * tileSide;
  const int i = threadIdx.x, j = threadIdx.y;
  const std::size_t layer = blockIdx.y * launch.shape.pixels();
  tile[j][i] = left + i < width && top + j < height ? images[layer + std::size_t{1} * (top + j) * width + left + i] : 0;
  const float peakOfRow = largestInWarp(fabsf(tile[j][i]));
  if (i == 0) peaks[j] = peakOfRow;
  __syncthreads();
  if (left + j < width && top + i < height)
    launch.turned[layer + std::size_t{1} * (left + j) * height + top + i] = tile[i][j];
  if (j > 0) return;
  const float peak = largestInWarp(peaks[i]);
  if (i == 0) launch.peaks[blockIdx.y * launch.tiles + blockIdx.x] = peak;
}

/// True if the delay grows faster along y. A warp's pixels run that way, so that few of them meet at one sample.
__device__ bool walksAlongY(const Pair& pair) {
  const ModelShape& shape = pair.shape;
  const Float3& detector = pair.windows[0].detector;
  return fabsf(detector[1] - 0.5F * shape.height * shape.stepY) * shape.stepY >
         fabsf(detector[0] - 0.5F * shape.width * shape.stepX) * shape.stepX;
}

/// Adds `sharesOf(valueAt(pixel), fraction)` to the two samples around each delay, in [trace][sample].
template <Surface surface, class ValueAt, class SharesOf>
__device__ void scatter(const Pair& pair, bool alongY, int* sums, ValueAt valueAt, SharesOf sharesOf) {
  const ModelShape& shape = pair.shape;
  const int length = alongY ? shape.height : shape.width, pixels = shape.width * shape.height;
  const float strideAlong = pairThreads % length, strideAcross = pairThreads / length;  // NOLINT(*-integer-division)
  float along = threadIdx.x % length, across = threadIdx.x / length;                    // NOLINT(*-integer-division)
  InBlock()(2 * shape.windowLength, [&](int n) { sums[n] = 0; });
  float next = static_cast<int>(threadIdx.x) < pixels ? valueAt(threadIdx.x) : 0;
#pragma unroll 2
  for (int pixel = threadIdx.x; pixel < pixels; pixel += pairThreads) {
    const float value = next;
    next = valueAt(min(pixel + pairThreads, pixels - 1));
    const float x = (alongY ? across : along) * shape.stepX, y = (alongY ? along : across) * shape.stepY;
#pragma unroll
    for (int trace = 0; trace < 2; ++trace) {
      const Delay delay = delayIn<surface>(shape, pair.windows[trace], x, y);
      const int2 shares = sharesOf(value, delay.fraction);
      const bool isBeyond = delay.sample == shape.windowLength - 2 || delay.sample + delay.fraction == 0;
      if (value == 0 || isBeyond) continue;
      atomicAdd(&sums[trace * shape.windowLength + delay.sample], shares.x);
      atomicAdd(&sums[trace * shape.windowLength + delay.sample + 1], shares.y);
    }
    along += strideAlong;
    across += along >= length ? strideAcross + 1 : strideAcross;
    along -= along >= length ? length : 0;
  }
  __syncthreads();
}

template <Surface surface, bool spills>
__global__ void __launch_bounds__(pairThreads) crowdingKernel(const __grid_constant__ Launch launch) {
  const Pair pair(launch);
  int* sums = reinterpret_cast<int*>(lineOf<spills>(launch));
  scatter<surface>(pair, walksAlongY(pair), sums, [](int) { return 1.F; }, [](float, float) { return int2{1, 1}; });
  int most = 1;
  InBlock()(2 * launch.shape.windowLength, [&](int n) { most = max(most, sums[n]); });
  for (int apart = 16; apart > 0; apart /= 2) most = max(most, __shfl_xor_sync(allLanes, most, apart));
  if (threadIdx.x % 32 == 0) atomicMax(&launch.crowding[blockIdx.x], most);
}

/// The nearest integer to a product below 2^22, without the slow conversion unit.
__device__ int nearestTo(float a, float b) { return __float_as_int(fmaf(a, b, 12582912.F)) - 0x4B400000; }

/// S, into the first half of the line.
template <Surface surface>
__device__ void scatterImage(const Launch& launch, const Pair& pair, const float* images, Line* line) {
  const ModelShape& shape = launch.shape;
  float peak = 1e-30F;
  for (int i = threadIdx.x % 32; i < launch.tiles; i += 32)
    peak = fmaxf(peak, launch.peaks[blockIdx.y * launch.tiles + i]);
  const float scale = fminf(0x1p21F, 0x1p30F / launch.crowding[blockIdx.x]) / largestInWarp(peak);
  const bool alongY = walksAlongY(pair);
  const float* __restrict values = (alongY ? launch.turned : images) + blockIdx.y * shape.pixels();
  int* sums = reinterpret_cast<int*>(line + shape.lineLength / 2);
  scatter<surface>(
      pair, alongY, sums, [&](int pixel) { return __ldg(values + pixel); },
      [&](float value, float fraction) {
        const int later = nearestTo(value * scale, fraction);
        return int2{nearestTo(value, scale) - later, later};
      });
  InBlock()(shape.windowLength, [&](int n) {
    line[n] = {spreadingAt(shape, pair.windows[0], n) * (sums[n] / scale),
               spreadingAt(shape, pair.windows[1], n) * (sums[shape.windowLength + n] / scale)};
  });
}

/// Null images stand for zeros. It writes the `rest` if there is one, and else the table.
template <Surface surface, bool spills>
__global__ void __launch_bounds__(pairThreads)
    projectKernel(const __grid_constant__ Launch launch, const float* images, const float* data, float* rest) {
  const ModelShape& shape = launch.shape;
  const Pair pair(launch);
  const InBlock each;
  const Butterflies<InBlock> fft{launch.roots, shape.lineLength};
  Line* line = lineOf<spills>(launch);
  if (images) {
    scatterImage<surface>(launch, pair, images, line);
    each(shape.lineLength - shape.windowLength, [&](int n) { line[shape.windowLength + n] = {}; });
    fft.convolve<false>(line, launch.response);
  }
  each(shape.lineLength, [&](int n) {
    const auto weighted = [&](int trace, float value) {
      const float mask = maskAt(shape, pair.windows[trace], n);
      const float misfit = mask * value - (data ? data[pair.at(trace, n)] : 0);
      if (rest && trace < pair.count) rest[pair.at(trace, n)] = -misfit;
      return mask * misfit;
    };
    const Line modelled = images ? line[n] : Line{};
    line[n] = n < shape.windowLength ? Line{weighted(0, modelled.real), weighted(1, modelled.imaginary)} : Line{};
  });
  if (rest) return;
  fft.convolve<true>(line, launch.response);
  each(shape.windowLength, [&](int n) {
    const auto store = [&](int trace, float here, float next) {
      here *= spreadingAt(shape, pair.windows[trace], n);
      launch.table[pair.at(trace, n)] = {here, next * spreadingAt(shape, pair.windows[trace], n + 1) - here};
    };
    store(0, line[n].real, line[n + 1].real);
    if (pair.count == 2) store(1, line[n].imaginary, line[n + 1].imaginary);
  });
}

template <bool spills>
__global__ void __launch_bounds__(pairThreads)
    weighKernel(const __grid_constant__ Launch launch, const View* signals, float* data) {
  __shared__ double means[2];
  const ModelShape& shape = launch.shape;
  const Pair pair(launch);
  const View& view = signals[blockIdx.y];
  const int length = view.box.size(0), warp = threadIdx.x / 32;
  const auto traceOf = [&](int trace) {
    return view.as<float>() + (pair.first + min(trace, pair.count - 1)) * view.rowPitch;
  };
  if (warp < 2) {
    double sum = 0;
    for (int n = threadIdx.x % 32; n < length; n += 32) sum += traceOf(warp)[n];
    for (int apart = 16; apart > 0; apart /= 2) sum += __shfl_xor_sync(allLanes, sum, apart);
    if (threadIdx.x % 32 == 0) means[warp] = sum / length;
  }
  __syncthreads();

  Line* line = lineOf<spills>(launch);
  InBlock()(shape.lineLength, [&](int place) {
    const auto valueOf = [&](int trace) -> float {
      const int sample = sampleInLine(shape, pair.windows[trace], place);
      return sample >= 0 && sample < length ? traceOf(trace)[sample] - means[trace] : 0;
    };
    line[place] = {valueOf(0), valueOf(1)};
  });
  Butterflies<InBlock>{launch.roots, shape.lineLength}.convolve<false>(line, launch.weighting);
  InBlock()(shape.windowLength, [&](int n) {
    data[pair.at(0, n)] = maskAt(shape, pair.windows[0], n) * line[n].real;
    if (pair.count == 2) data[pair.at(1, n)] = maskAt(shape, pair.windows[1], n) * line[n].imaginary;
  });
}

template <Surface surface>
__global__ void gatherKernel(const __grid_constant__ Launch launch, const __grid_constant__ Descent descent) {
  __shared__ float sums[gatherSlices][gatherHeight][gatherWidth];
  const ModelShape& shape = launch.shape;
  const int across = (shape.width + gatherWidth - 1) / gatherWidth;
  const int x = blockIdx.x % across * gatherWidth + threadIdx.x, y = blockIdx.x / across * gatherHeight + threadIdx.y;
  const float2* __restrict table = launch.table + blockIdx.y * shape.samples();
  float sum = 0;
#pragma unroll 8
  for (int d = threadIdx.z; d < shape.detectors; d += gatherSlices) {
    const Delay delay = delayIn<surface>(shape, launch.windows[d], x * shape.stepX, y * shape.stepY);
    const float2 sample = __ldg(&table[d * shape.windowLength + delay.sample]);
    sum += fmaf(delay.fraction, sample.y, sample.x);
  }
  sums[threadIdx.z][threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.z > 0 || x >= shape.width || y >= shape.height) return;
  for (int slice = 1; slice < gatherSlices; ++slice) sum += sums[slice][threadIdx.y][threadIdx.x];
  descent(blockIdx.y * shape.pixels() + static_cast<std::size_t>(y) * shape.width + x, sum);
}

class GpuProjector final : public Projector {
 public:
  GpuProjector(Stream& stream, const AcousticModel& model, int layers)
      : stream_(stream),
        pairs_((model.shape.detectors + 1) / 2, layers),
        room_(sharedBytesForTwoBlocks(stream) - 2 * sizeof(double)),
        spills_(sizeof(Line) * model.shape.lineLength > room_) {
    const ModelShape& shape = model.shape;
    const int tiles = countOf(shape, tileSide, tileSide);
    launch_ = {shape,
               upload(model.windows),
               upload(rootsOfUnity(shape.lineLength)),
               upload(model.response),
               upload(model.weighting),
               spills_ ? allocate<Line>(std::size_t{pairs_.x} * layers * shape.lineLength) : nullptr,
               allocate<int>(pairs_.x),
               allocate<float>(layers * shape.pixels()),
               allocate<float>(static_cast<std::size_t>(layers) * tiles),
               tiles,
               allocate<float2>(layers * shape.samples())};
    stream.fill(launch_.crowding, 0, pairs_.x * sizeof(int));
    withSurface(shape.couplant, [&](auto surface) {
      constexpr Surface known = decltype(surface)::value;
      launchPairs(spills_ ? crowdingKernel<known, true> : crowdingKernel<known, false>, pairs_.x);
    });
  }

  void weigh(const std::vector<View>& signals, float* data) override {
    launchPairs(spills_ ? weighKernel<true> : weighKernel<false>, pairs_, stream_.send(signals), data);
  }

  void explain(const float* images, const float* data, float* rest) override { project(images, data, rest); }

  void descend(const Descent& descent) override {
    project(descent.fromZero ? nullptr : descent.ahead, descent.data, nullptr);
    const auto kernel =
        withSurface(launch_.shape.couplant, [](auto surface) { return &gatherKernel<decltype(surface)::value>; });
    const dim3 blocks(countOf(launch_.shape, gatherWidth, gatherHeight), pairs_.y);
    kernel<<<blocks, dim3(gatherWidth, gatherHeight, gatherSlices), 0, stream_.cuda()>>>(launch_, descent);
    checkLaunch();
  }

 private:
  static int countOf(const ModelShape& shape, int width, int height) {
    return (shape.width + width - 1) / width * ((shape.height + height - 1) / height);
  }

  template <class T>
  T* allocate(std::size_t count) {
    return reinterpret_cast<T*>(buffers_.emplace_back(stream_.allocate(count * sizeof(T))).get());
  }

  template <class T>
  const T* upload(const std::vector<T>& values) {
    T* copy = allocate<T>(values.size());
    stream_.copy(copy, values.data(), values.size() * sizeof(T));
    return copy;
  }

  template <class Kernel, class... Arguments>
  void launchPairs(Kernel kernel, dim3 blocks, Arguments... arguments) {
    constexpr std::size_t alwaysAllowed = 32 << 10;
    const std::size_t bytes = spills_ ? 0 : sizeof(Line) * launch_.shape.lineLength;
    if (bytes > alwaysAllowed) allowSharedBytes(kernel, room_);
    kernel<<<blocks, pairThreads, bytes, stream_.cuda()>>>(launch_, arguments...);
    checkLaunch();
  }

  void project(const float* images, const float* data, float* rest) {
    if (images)
      turnKernel<<<dim3(launch_.tiles, pairs_.y), dim3(tileSide, tileSide), 0, stream_.cuda()>>>(launch_, images);
    withSurface(launch_.shape.couplant, [&](auto surface) {
      constexpr Surface known = decltype(surface)::value;
      launchPairs(spills_ ? projectKernel<known, true> : projectKernel<known, false>, pairs_, images, data, rest);
    });
  }

  Stream& stream_;
  dim3 pairs_;  ///< By layer.
  std::size_t room_;
  bool spills_;
  std::vector<Buffer> buffers_;
  Launch launch_{};
};

}  // namespace

std::unique_ptr<Projector> makeGpuProjector(Stream& stream, const AcousticModel& model, int layers) {
  return std::make_unique<GpuProjector>(stream, model, layers);
}

}  // namespace diptych::kernels::detail
