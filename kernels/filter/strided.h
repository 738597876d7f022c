#pragma once

#include "kernels/filter/separable_math.h"
#include "kernels/runtime/math.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"
#include "kernels/warp/border.h"

namespace diptych::kernels::detail {

DIPTYCH_PORTABLE std::int64_t pitchAlong(const View& view, int axis) {
  return axis == 0 ? view.channels : axis == 1 ? view.rowPitch : view.slicePitch;
}

/// One axis of a reflected filter into plain floats, taken only at every `stride`-th cell from `first` on.
/// Only along x may the input have another encoding. A functor for `forEachCell`.
struct StridedLine {
  View input, output;
  int axis, size, stride, first, radius;
  const float* weights;  ///< On the device, from -radius to radius.

  static constexpr int lanes = 8;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int start = first + (axis == 0 ? x : axis == 1 ? y : z) * stride - radius, taps = 2 * radius + 1;
    const std::int64_t pitch = pitchAlong(input, axis);
    const int lowest = input.box.begin[axis];
    const std::int64_t line = input.offset(axis == 0 ? lowest : x, axis == 1 ? lowest : y, axis == 2 ? lowest : z);
    const bool isPlain = input.codec.isPlainFloat();
    const bool inside = start >= 0 && start + taps <= size;
    for (int c = 0; c < input.channels; ++c) {
      // Several sums, which do not wait for one another.
      std::array<float, lanes> sums{};
      int k = 0;
      for (; isPlain && inside && k + lanes <= taps; k += lanes) {
        const float* cell = input.as<float>() + line + (start + k - lowest) * pitch + c;
        for (int lane = 0; lane < lanes; ++lane) sums[lane] = fmaf(weights[k + lane], cell[lane * pitch], sums[lane]);
      }
      for (; k < taps; k += lanes) {
        for (int lane = 0; lane < lanes; ++lane) {
          if (k + lane >= taps) break;
          const int index = start + k + lane;
          const int cell = index >= 0 && index < size ? index : beyondBorder(index, size, Border::reflect);
          sums[lane] = fmaf(weights[k + lane], input.load(line + (cell - lowest) * pitch + c), sums[lane]);
        }
      }
      float total = 0;
      for (const float sum : sums) total += sum;
      output.as<float>()[output.offset(x, y, z) + c] = total;
    }
  }
};

void filterAtNodes(Stream& stream, const StridedLine& line);

/// The way back along one axis: Lagrange's cubic through the nodes, of which the second lies on cell 0.
struct BetweenNodes {
  View input, output;
  int axis, stride;

  DIPTYCH_PORTABLE std::array<float, 4> weightsAt(int cell) const {
    const float t = static_cast<float>(cell % stride) / static_cast<float>(stride);
    return {t * (t - 1) * (2 - t) / 6, (t + 1) * (t - 1) * (t - 2) / 2, (t + 1) * t * (2 - t) / 2,
            (t + 1) * t * (t - 1) / 6};
  }

  DIPTYCH_PORTABLE static float mix(const std::array<float, 4>& weights, const float* nodes, std::int64_t pitch) {
    return fmaf(weights[3], nodes[3 * pitch],
                fmaf(weights[2], nodes[2 * pitch], fmaf(weights[1], nodes[pitch], weights[0] * nodes[0])));
  }

  DIPTYCH_PORTABLE const float* nodesAt(int x, int y, int z) const {
    return input.as<float>() +
           input.offset(axis == 0 ? x / stride : x, axis == 1 ? y / stride : y, axis == 2 ? z / stride : z);
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const std::array<float, 4> weights = weightsAt(axis == 0 ? x : axis == 1 ? y : z);
    const float* nodes = nodesAt(x, y, z);
    const std::int64_t cell = output.offset(x, y, z), pitch = pitchAlong(input, axis);
    for (int c = 0; c < input.channels; ++c) output.store(cell + c, mix(weights, nodes + c, pitch));
  }
};

void interpolateBetweenNodes(Stream& stream, const BetweenNodes& cell);

/// The cells before and after such a filter, where it skips nodata or leaves alpha alone.
void unpackCells(Stream& stream, const UnpackCell& cell);
void packCells(Stream& stream, const PackCell& cell);

}  // namespace diptych::kernels::detail
