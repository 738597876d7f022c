#pragma once

#include "kernels/filter/separable_math.h"
#include "kernels/runtime/math.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"
#include "kernels/warp/border.h"

namespace diptych::kernels::detail {

/// One axis of a reflected filter between views of plain floats, taken only at every `stride`-th cell from `first` on.
/// A functor for `forEachCell`.
struct StridedLine {
  View input, output;
  int axis, size, stride, first, radius;
  const float* weights;  ///< On the device, from -radius to radius.

  static constexpr int lanes = 8;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const int start = first + (axis == 0 ? x : axis == 1 ? y : z) * stride - radius, taps = 2 * radius + 1;
    const std::int64_t pitch = axis == 0 ? input.channels : axis == 1 ? input.rowPitch : input.slicePitch;
    const int lowest = input.box.begin[axis];
    const float* line =
        input.as<float>() + input.offset(axis == 0 ? lowest : x, axis == 1 ? lowest : y, axis == 2 ? lowest : z);
    const bool inside = start >= 0 && start + taps <= size;
    for (int c = 0; c < input.channels; ++c) {
      // Several sums, which do not wait for one another.
      std::array<float, lanes> sums{};
      int k = 0;
      for (; inside && k + lanes <= taps; k += lanes) {
        const float* cell = line + (start + k - lowest) * pitch + c;
        for (int lane = 0; lane < lanes; ++lane) sums[lane] = fmaf(weights[k + lane], cell[lane * pitch], sums[lane]);
      }
      for (; k < taps; k += lanes) {
        for (int lane = 0; lane < lanes; ++lane) {
          if (k + lane >= taps) break;
          const int index = start + k + lane;
          const int cell = index >= 0 && index < size ? index : beyondBorder(index, size, Border::reflect);
          sums[lane] = fmaf(weights[k + lane], line[(cell - lowest) * pitch + c], sums[lane]);
        }
      }
      float total = 0;
      for (const float sum : sums) total += sum;
      output.as<float>()[output.offset(x, y, z) + c] = total;
    }
  }
};

void filterAtNodes(Stream& stream, const StridedLine& line);

/// The cells before and after such a filter, where it skips nodata or leaves alpha alone.
void unpackCells(Stream& stream, const UnpackCell& cell);
void packCells(Stream& stream, const PackCell& cell);

}  // namespace diptych::kernels::detail
