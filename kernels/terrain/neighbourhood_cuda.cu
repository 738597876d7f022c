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

/// For a patch whose surroundings all lie in the view. Nodata stays as it is stored.
template <class T, bool aligned>
__device__ __forceinline__ void loadPatch(const View& heights, int x, int y, int z, Patch& patch) {
  const T* row = heights.as<T>() + heights.offset(x, y - 1, z);
#pragma unroll
  for (int j = 0; j < patchHeight + 2; ++j, row += heights.rowPitch) {
    Quad<T> quad;
    if constexpr (aligned) {
      using Wide = std::conditional_t<sizeof(T) == 4, uint4, uint2>;
      quad = bitCast<Quad<T>>(__ldg(reinterpret_cast<const Wide*>(row)));
    } else {
#pragma unroll
      for (int i = 0; i < patchWidth; ++i) quad.values[i] = __ldg(row + i);
    }
    patch[j] = {1.F * __ldg(row - 1), 1.F * quad.values[0], 1.F * quad.values[1],
                1.F * quad.values[2], 1.F * quad.values[3], 1.F * __ldg(row + patchWidth)};
  }
}

/// Returns false if any height of the patch is missing.
__device__ __forceinline__ bool loadWholePatch(const Launch& launch, int x, int y, int z, Patch& patch) {
  const View& heights = launch.heights;
  if (heights.codec.type == ValueType::float32) {
    launch.alignedHeights ? loadPatch<float, true>(heights, x, y, z, patch)
                          : loadPatch<float, false>(heights, x, y, z, patch);
  } else {
    launch.alignedHeights ? loadPatch<std::int16_t, true>(heights, x, y, z, patch)
                          : loadPatch<std::int16_t, false>(heights, x, y, z, patch);
  }
  // One ordered comparison finds both NaN and the nodata value.
  const float nodata = isMissing(heights.codec.narrowNodata) ? infinity : heights.codec.narrowNodata;
  bool whole = true;
#pragma unroll
  for (int k = 0; k < (patchHeight + 2) * (patchWidth + 2); ++k) {
    const float height = patch[k / (patchWidth + 2)][k % (patchWidth + 2)];
    whole &= (height < nodata) | (height > nodata);
  }
  return whole;
}

template <TerrainFormula formula>
using Natural = std::conditional_t<isShade(formula), std::uint8_t, float>;

template <TerrainFormula formula>
__device__ __forceinline__ Natural<formula> encodeValid(float value) {
  if constexpr (isShade(formula)) {
    return __float_as_int(value + 0x1p23F);  // A whole number, now in the low bits.
  } else {
    return value;
  }
}

/// Any cell of any stored type, with the same value as a patch gives it.
template <TerrainFormula formula>
__device__ __forceinline__ void computeCell(const Launch& launch, int x, int y, int z) {
  const View &heights = launch.heights, &output = launch.output;
  if (!output.box.contains(x, y, z)) return;
  const GroundMetric metric = metricOfRow(output, y, launch.given);
  float value = withType(heights.codec.type, [&]<class T>(T) {
    const T* centre = heights.as<T>() + heights.offset(x, y, z);
    const auto at = [&](int dx, int dy) { return heights.codec.unscaled(centre[dx + dy * heights.rowPitch]); };
    if (isMissing(at(0, 0))) return notANumber;
    if (!heights.box.contains(x - 1, y - 1, z) || !heights.box.contains(x + 1, y + 1, z)) return needsCare;
    const Window<RealFor<T>> window{at(-1, -1), at(0, -1), at(1, -1), at(-1, 0), at(0, 0),
                                    at(1, 0),   at(-1, 1), at(0, 1),  at(1, 1)};
    return quickValue<formula>(window, metric, launch.given);
  });
  if (value == needsCare) value = carefulValue<formula>(heights, x, y, z, metric, launch.given);
  output.store(output.offset(x, y, z), value);
}

/// Unless it is `general`, the metric is the same on every row and the output is aligned.
template <TerrainFormula formula, bool general>
__device__ __forceinline__ void computePatch(const Launch& launch, int x, int y, int z, const Patch& h) {
  const View& output = launch.output;
  auto* row = output.as<Natural<formula>>() + output.offset(x, y, z);
#pragma unroll
  for (int j = 0; j < patchHeight; ++j, row += output.rowPitch) {
    __builtin_assume(__isGlobal(row));
    const GroundMetric metric = general ? metricOfRow(output, y + j, launch.given) : launch.given.metric;
    Quad<Natural<formula>> quad;
#pragma unroll
    for (int i = 0; i < patchWidth; ++i) {
      const Window<float> window{h[j][i],         h[j][i + 1], h[j][i + 2],     h[j + 1][i],    h[j + 1][i + 1],
                                 h[j + 1][i + 2], h[j + 2][i], h[j + 2][i + 1], h[j + 2][i + 2]};
      quad.values[i] = encodeValid<formula>(wholeValue<formula>(window, metric, launch.given));
    }
    if (!general || launch.alignedOutput) {
      *reinterpret_cast<Quad<Natural<formula>>*>(row) = quad;
    } else {
#pragma unroll
      for (int i = 0; i < patchWidth; ++i) row[i] = quad.values[i];
    }
  }
}

template <TerrainFormula formula>
__global__ void __launch_bounds__(threadsAcross* threadsDown, 8) patchKernel(const __grid_constant__ Launch launch) {
  const Int3 corner = launch.tiling.corner(blockIdx.x);
  const int x = corner[0] + threadIdx.x * patchWidth, y = corner[1] + threadIdx.y * patchHeight, z = corner[2];
  const Box &from = launch.heights.box, &to = launch.output.box;
  const bool surrounded = x > from.begin[0] && y > from.begin[1] && x + patchWidth < from.end[0] &&
                          y + patchHeight < from.end[1] && x + patchWidth <= to.end[0] && y + patchHeight <= to.end[1];
  Patch heights;
  const bool whole = surrounded && loadWholePatch(launch, x, y, z, heights);
  if (whole && !launch.given.rowMetrics && launch.alignedOutput) {
    computePatch<formula, false>(launch, x, y, z, heights);
  } else if (whole) {
    computePatch<formula, true>(launch, x, y, z, heights);
  }

  // The warp shares out the cells of its patches at a border or beside nodata, so that one such patch stalls nobody.
  constexpr int patchCells = patchWidth * patchHeight;
  const unsigned left = __ballot_sync(~0U, !whole && x < to.end[0] && y < to.end[1]);
  for (int k = threadIdx.x; k < __popc(left) * patchCells; k += threadsAcross) {
    const int owner = left == ~0U ? k / patchCells : __fns(left, 0, k / patchCells + 1), cell = k % patchCells;
    computeCell<formula>(launch, corner[0] + owner * patchWidth + cell % patchWidth, y + cell / patchWidth, z);
  }
}

/// For the stored types that elevation models rarely have.
template <TerrainFormula formula>
__global__ void cellKernel(const __grid_constant__ Launch launch) {
  const Int3 corner = launch.tiling.corner(blockIdx.x);
  computeCell<formula>(launch, corner[0] + threadIdx.x, corner[1] + threadIdx.y, corner[2]);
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
  Launch launch{heights, output, given, {output.box, brick}, holdsQuads(heights, x), holdsQuads(output, x)};
  if (patches) launch.given.flatAspect = output.codec.encode<float>(given.flatAspect);
  withFormula(given.formula, [&](auto constant) {
    constexpr TerrainFormula formula = decltype(constant)::value;
    const auto kernel = patches ? patchKernel<formula> : cellKernel<formula>;
    kernel<<<launch.tiling.bricks(), dim3(threadsAcross, threadsDown), 0, stream.cuda()>>>(launch);
  });
  checkLaunch();
}

}  // namespace diptych::kernels
