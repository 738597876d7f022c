#pragma once

#include <algorithm>
#include <span>

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels::detail {

template <class Cell>
struct alignas(16) ListedCell {
  Cell cell;
  Box box;
  Tiling tiling;
};

constexpr int listedBlockWidth = 32, listedBlockHeight = 8, listedRowsPerThread = 4;

template <class Cell>
__global__ void forEachListedCellKernel(const ListedCell<Cell>* __restrict__ list) {
  // Read from the list, each of a task's numbers would stall the warp anew.
  constexpr int wordCount = sizeof(ListedCell<Cell>) / sizeof(uint4);
  static_assert(wordCount <= listedBlockWidth * listedBlockHeight);
  __shared__ uint4 words[wordCount];
  if (const int word = threadIdx.y * listedBlockWidth + threadIdx.x; word < wordCount)
    words[word] = reinterpret_cast<const uint4*>(list + blockIdx.y)[word];
  __syncthreads();
  const auto& task = *reinterpret_cast<const ListedCell<Cell>*>(words);
  if (blockIdx.x >= task.tiling.bricks()) return;
  const Int3 corner = task.tiling.corner(blockIdx.x);
  const int x = corner[0] + threadIdx.x;
  const int afterLast = min(corner[1] + listedBlockHeight * listedRowsPerThread, task.box.end[1]);
  if (x >= task.box.end[0]) return;
  for (int y = corner[1] + threadIdx.y; y < afterLast; y += listedBlockHeight) task.cell(x, y, corner[2]);
}

/// As `forEachCell`, for many functors in one launch. `boxOf` gives the cells of each.
template <class Cell, class BoxOf>
void forEachListedCell(Stream& stream, std::span<const Cell> cells, const BoxOf& boxOf) {
  constexpr std::size_t mostPerLaunch = 65535;
  for (std::size_t first = 0; first < cells.size(); first += mostPerLaunch) {
    std::vector<ListedCell<Cell>> list;
    unsigned bricks = 1;
    for (const Cell& cell : cells.subspan(first, std::min(mostPerLaunch, cells.size() - first))) {
      const Tiling tiling(boxOf(cell), {listedBlockWidth, listedBlockHeight * listedRowsPerThread, 1});
      list.push_back({cell, boxOf(cell), tiling});
      bricks = std::max(bricks, tiling.bricks());
    }
    const dim3 grid(bricks, list.size()), block(listedBlockWidth, listedBlockHeight);
    forEachListedCellKernel<<<grid, block, 0, stream.cuda()>>>(stream.send(list));
    checkLaunch();
  }
}

}  // namespace diptych::kernels::detail
