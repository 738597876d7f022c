#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/tiling.h"
#include "kernels/terrain/neighbourhood_math.h"

namespace diptych::kernels {
namespace {

// A thread computes a patch. It loads all of its heights first, so that enough loads are in flight to fill the bus.
constexpr int patchWidth = 4, patchHeight = 4;
constexpr int threadsAcross = 32, threadsDown = 4;
using Patch = std::array<std::array<float, patchWidth + 2>, patchHeight + 2>;

template <class T>
struct alignas(patchWidth * sizeof(T)) Quad {
  std::array<T, patchWidth> values;
};

struct Launch {
  View heights, output;
  TerrainParameters given;
  Tiling tiling;
  bool alignedHeights, alignedOutput;
};

/// For a patch whose surroundings are all there.
template <class T, bool aligned>
__device__ __forceinline__ void loadPatch(const View& heights, int x, int y, int z, Patch& patch) {
  const T* __restrict__ row = heights.as<T>() + heights.offset(x, y - 1, z);
#pragma unroll
  for (int j = 0; j < patchHeight + 2; ++j, row += heights.rowPitch) {
    Quad<T> quad;
    if constexpr (aligned) {
      quad = *reinterpret_cast<const Quad<T>*>(row);
    } else {
#pragma unroll
      for (int i = 0; i < patchWidth; ++i) quad.values[i] = row[i];
    }
    patch[j][0] = heights.codec.unscaled(row[-1]);
    patch[j][patchWidth + 1] = heights.codec.unscaled(row[patchWidth]);
#pragma unroll
    for (int i = 0; i < patchWidth; ++i) patch[j][i + 1] = heights.codec.unscaled(quad.values[i]);
  }
}

/// For any patch. What is not there is NaN, which sends its neighbours the careful way.
template <class T>
__device__ __forceinline__ void loadPartialPatch(const View& heights, int x, int y, int z, Patch& patch) {
  const T* __restrict__ row = heights.as<T>() + heights.offset(x - 1, y - 1, z);
#pragma unroll
  for (int j = 0; j < patchHeight + 2; ++j, row += heights.rowPitch) {
#pragma unroll
    for (int i = 0; i < patchWidth + 2; ++i) {
      patch[j][i] = heights.box.contains(x + i - 1, y + j - 1, z) ? heights.codec.unscaled(row[i]) : notANumber;
    }
  }
}

template <class T>
__device__ __forceinline__ void loadAnyPatch(const Launch& launch, int x, int y, int z, Patch& patch) {
  const View& heights = launch.heights;
  if (!heights.box.contains(x - 1, y - 1, z) || !heights.box.contains(x + patchWidth, y + patchHeight, z)) {
    loadPartialPatch<T>(heights, x, y, z, patch);
  } else if (launch.alignedHeights) {
    loadPatch<T, true>(heights, x, y, z, patch);
  } else {
    loadPatch<T, false>(heights, x, y, z, patch);
  }
}

template <TerrainFormula formula>
using Natural = std::conditional_t<isShade(formula), std::uint8_t, float>;

template <TerrainFormula formula>
__device__ __forceinline__ Natural<formula> encodeQuickly(const Codec& codec, float value) {
  if constexpr (isShade(formula)) {
    return isMissing(value) ? 0 : __float_as_int(value + 0x1p23F);  // A whole number, now in the low bits.
  } else {
    return codec.encode<float>(value);
  }
}

template <TerrainFormula formula>
__device__ __noinline__ void redo(const Launch& launch, int x, int y, int z) {
  const View& output = launch.output;
  const GroundMetric metric = metricOfRow(output, y, launch.given);
  output.store(output.offset(x, y, z), carefulValue<formula>(launch.heights, x, y, z, metric, launch.given));
}

template <TerrainFormula formula>
__global__ void __launch_bounds__(threadsAcross* threadsDown, 8) patchKernel(const __grid_constant__ Launch launch) {
  const View& output = launch.output;
  const Int3 corner = launch.tiling.corner(blockIdx.x);
  const int x = corner[0] + threadIdx.x * patchWidth, y = corner[1] + threadIdx.y * patchHeight, z = corner[2];
  const int columns = output.box.end[0] - x, rows = output.box.end[1] - y;
  if (columns <= 0 || rows <= 0) return;

  Patch h;
  if (launch.heights.codec.type == ValueType::float32) {
    loadAnyPatch<float>(launch, x, y, z, h);
  } else {
    loadAnyPatch<std::int16_t>(launch, x, y, z, h);
  }

  unsigned unfinished = 0;
  auto* row = output.as<Natural<formula>>() + output.offset(x, y, z);
#pragma unroll
  for (int j = 0; j < patchHeight; ++j, row += output.rowPitch) {
    if (j >= rows) break;
    const GroundMetric metric = metricOfRow(output, y + j, launch.given);
    Quad<Natural<formula>> quad;
#pragma unroll
    for (int i = 0; i < patchWidth; ++i) {
      const Window<float> window{h[j][i],         h[j][i + 1], h[j][i + 2],     h[j + 1][i],    h[j + 1][i + 1],
                                 h[j + 1][i + 2], h[j + 2][i], h[j + 2][i + 1], h[j + 2][i + 2]};
      const float value = quickValue<formula>(window, metric, launch.given);
      if (value == needsCare) unfinished |= 1U << (j * patchWidth + i);
      quad.values[i] = encodeQuickly<formula>(output.codec, value);
    }
    if (launch.alignedOutput && columns >= patchWidth) {
      *reinterpret_cast<Quad<Natural<formula>>*>(row) = quad;
    } else {
#pragma unroll
      for (int i = 0; i < patchWidth; ++i) {
        if (i < columns) row[i] = quad.values[i];
      }
    }
  }

  for (; unfinished != 0; unfinished &= unfinished - 1) {
    const int cell = __ffs(unfinished) - 1;
    if (cell % patchWidth < columns) redo<formula>(launch, x + cell % patchWidth, y + cell / patchWidth, z);
  }
}

/// For the stored types that elevation models rarely have: a thread per cell, with the same values as a patch.
template <TerrainFormula formula>
__global__ void cellKernel(const __grid_constant__ Launch launch) {
  const View &heights = launch.heights, &output = launch.output;
  const Int3 corner = launch.tiling.corner(blockIdx.x);
  const int x = corner[0] + threadIdx.x, y = corner[1] + threadIdx.y, z = corner[2];
  if (!output.box.contains(x, y, z)) return;
  std::array<double, 9> h;
#pragma unroll 1
  for (int k = 0; k < 9; ++k) {
    const int column = x + k % 3 - 1, row = y + k / 3 - 1;
    h[k] = heights.box.contains(column, row, z) ? heights.loadUnscaled(heights.offset(column, row, z)) : notANumber;
  }
  const auto quick = [&]<class Real>(Real) {
    const auto at = [&](int k) { return static_cast<Real>(h[k]); };
    const Window<Real> window{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8)};
    return quickValue<formula>(window, metricOfRow(output, y, launch.given), launch.given);
  };
  const float value = heights.codec.isWide() ? quick(0.) : quick(0.F);
  if (value == needsCare) return redo<formula>(launch, x, y, z);
  output.store(output.offset(x, y, z), value);
}

bool holdsQuads(const View& view, int x) {
  const std::int64_t first = reinterpret_cast<std::uintptr_t>(view.data) / bytesOf(view.codec.type);
  return (first + x - view.box.begin[0]) % patchWidth == 0 && view.rowPitch % patchWidth == 0;
}

bool suitsPatches(const View& heights, const View& output, TerrainFormula formula) {
  const bool usualInput = heights.codec.type == ValueType::float32 || heights.codec.type == ValueType::int16;
  return usualInput && (isShade(formula) ? output.codec.type == ValueType::uint8 && output.codec.narrowNodata == 0
                                         : output.codec.type == ValueType::float32);
}

}  // namespace

void terrainNeighbourhoodOnGpu(Stream& stream, const View& heights, const View& output,
                               const TerrainParameters& given) {
  const bool patches = suitsPatches(heights, output, given.formula);
  const Int3 brick{threadsAcross * (patches ? patchWidth : 1), threadsDown * (patches ? patchHeight : 1), 1};
  const int x = output.box.begin[0];
  const Launch launch{heights, output, given, {output.box, brick}, holdsQuads(heights, x), holdsQuads(output, x)};
  withFormula(given.formula, [&](auto constant) {
    constexpr TerrainFormula formula = decltype(constant)::value;
    const auto kernel = patches ? patchKernel<formula> : cellKernel<formula>;
    kernel<<<launch.tiling.bricks(), dim3(threadsAcross, threadsDown), 0, stream.cuda()>>>(launch);
  });
  checkLaunch();
}

}  // namespace diptych::kernels
