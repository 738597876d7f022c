#pragma once

#include "kernels/runtime/parallel.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

/// Runs `body(y, z)` for each row of a box on the CPU's threads. `workPerCell` is roughly in nanoseconds.
template <class Body>
void forEachRow(const Box& box, std::int64_t workPerCell, const Body& body) {
  constexpr std::int64_t workPerTask = 50'000;
  parallelFor(
      box.rows(), workPerTask / (box.size(0) * workPerCell + 1) + 1, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t row = first; row < last; ++row) {
          body(box.begin[1] + static_cast<int>(row % box.size(1)), box.begin[2] + static_cast<int>(row / box.size(1)));
        }
      });
}

/// Defined in `for_each_cell.cuh`. Each use instantiates it there with DIPTYCH_ON_GPU.
template <class Cell>
void forEachCellOnGpu(Stream& stream, const Box& box, const Cell& cell);

template <class Cell>
DIPTYCH_VECTORISED void forEachCellOfRow(const Cell& shared, int first, int last, int y, int z) {
  const Cell cell = shared;  // A copy that no store can alias.
  for (int x = first; x < last; ++x) cell(x, y, z);
}

/// Runs the portable functor `cell(x, y, z)` over a box on either device: the launch for kernels that need no tuning.
template <class Cell>
void forEachCell(Stream& stream, const Box& box, const Cell& cell) {
  if (box.cells() == 0) return;
  if (stream.isGpu()) return forEachCellOnGpu(stream, box, cell);
  forEachRow(box, 8, [&](int y, int z) { forEachCellOfRow(cell, box.begin[0], box.end[0], y, z); });
}

}  // namespace diptych::kernels
