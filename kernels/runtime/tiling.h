#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels {

/// Covers a box with bricks that are numbered along one axis, since a CUDA grid's other two stop at 65535.
class Tiling {
 public:
  Tiling() = default;
  Tiling(const Box& box, Int3 shape) : box_(box), shape_(shape) {
    for (int axis = 0; axis < 3; ++axis) counts_[axis] = (box.size(axis) + shape[axis] - 1) / shape[axis];
  }

  /// Bricks that start at multiples of their shape, wherever the box does; the first ones may begin before it.
  static Tiling aligned(Box box, Int3 shape) {
    for (int axis = 0; axis < 3; ++axis) box.begin[axis] -= box.begin[axis] % shape[axis];
    return {box, shape};
  }

  DIPTYCH_PORTABLE unsigned bricks() const { return counts_[0] * counts_[1] * counts_[2]; }

  DIPTYCH_PORTABLE Int3 corner(unsigned number) const {
    const unsigned row = number / counts_[0], slice = counts_[2] == 1 ? 0 : row / counts_[1];
    return {box_.begin[0] + static_cast<int>(number - row * counts_[0]) * shape_[0],
            box_.begin[1] + static_cast<int>(row - slice * counts_[1]) * shape_[1],
            box_.begin[2] + static_cast<int>(slice) * shape_[2]};
  }

  /// Cut off at the end of the box.
  DIPTYCH_PORTABLE Box brick(unsigned number) const {
    const Int3 begin = corner(number);
    return {begin,
            {smaller(begin[0] + shape_[0], box_.end[0]), smaller(begin[1] + shape_[1], box_.end[1]),
             smaller(begin[2] + shape_[2], box_.end[2])}};
  }

 private:
  Box box_;
  Int3 shape_{};
  std::array<unsigned, 3> counts_{};
};

/// A brick of a power of two of cells, as near to a cube as a box allows.
inline Int3 compactShape(const Box& box, int cells) {
  Int3 shape{1, 1, 1};
  for (; cells > 1; cells /= 2) {
    int shortest = -1;
    for (int axis = 0; axis < 3; ++axis) {
      if (shape[axis] < box.size(axis) && (shortest < 0 || shape[axis] < shape[shortest])) shortest = axis;
    }
    shape[larger(shortest, 0)] *= 2;
  }
  return shape;
}

}  // namespace diptych::kernels
