#pragma once

#include "kernels/runtime/math.h"
#include "kernels/warp/sampling.h"

namespace diptych::kernels {

constexpr int outside = -1;

/// The cell that stands for `index` on an axis of `size` cells, or `outside` for the constant.
DIPTYCH_PORTABLE int beyondBorder(int index, int size, Border border) {
  if (index >= 0 && index < size) return index;
  if (border == Border::constant) return outside;
  if (border == Border::nearest || size == 1) return clamped(index, 0, size - 1);
  const int period = border == Border::wrap ? size : border == Border::reflect ? 2 * size : 2 * size - 2;
  const int phase = index % period + (index % period < 0 ? period : 0);
  return phase < size ? phase : period - phase - (border == Border::reflect ? 1 : 0);
}

}  // namespace diptych::kernels
