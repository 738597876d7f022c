#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels {

/// Neighbouring output cells that are computed together: a vector loop along x on the CPU, and a few cells of one
/// thread along the last axis on a GPU.
template <int dimensionCount, int mostCells, int runAxis>
struct Run {
  static constexpr int dimensions = dimensionCount, capacity = mostCells, axis = runAxis;
  template <class T>
  using Each = std::array<T, capacity>;

  Int3 first{};
  int count = capacity;

  /// A GPU always computes a full run, and stores only the cells that it was asked for.
  DIPTYCH_PORTABLE int size() const {
#ifdef __CUDA_ARCH__
    return capacity;
#else
    return count;
#endif
  }

  DIPTYCH_PORTABLE Int3 cell(int i) const {
    return {first[0] + (axis == 0 ? i : 0), first[1] + (axis == 1 ? i : 0), first[2] + (axis == 2 ? i : 0)};
  }

  template <class Body>
  DIPTYCH_PORTABLE void forEach(Body body) const {
    const int cells = size();
    DIPTYCH_UNROLL
    for (int i = 0; i < cells; ++i) body(i);
  }
};

/// A loop that is always unrolled, so that the loop around it can be vectorised.
template <int count, class Body>
DIPTYCH_PORTABLE void repeat(Body body) {
  if constexpr (count > 0) {
    repeat<count - 1>(body);
    body(count - 1);
  }
}

}  // namespace diptych::kernels
