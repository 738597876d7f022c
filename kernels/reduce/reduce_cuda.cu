#include "kernels/reduce/reduce_math.h"
#include "kernels/runtime/for_each_cell.cuh"

namespace diptych::kernels {
namespace {

constexpr int threads = momentBlock[0];

/// A thread sums each column of a block; then the columns are added pairwise, in a fixed order.
__global__ void momentsKernel(const View view, const Tiling blocks, bool skipsZeros, Moments* results) {
  alignas(Moments) __shared__ std::byte storage[threads * sizeof(Moments)];
  auto* columns = reinterpret_cast<Moments*>(storage);
  const Box block = blocks.brick(blockIdx.x);
  const int column = threadIdx.x, channel = blockIdx.y, x = block.begin[0] + column;
  Moments moments;
  for (int y = block.begin[1]; y < block.end[1] && x < block.end[0]; ++y) {
    moments.add(momentsOf(view.load(view.offset(x, y, block.begin[2]) + channel), skipsZeros));
  }
  columns[column] = moments;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (column < half) columns[column].add(columns[column + half]);
  }
  if (column == 0) results[std::int64_t{blockIdx.x} * view.channels + channel] = columns[0];
}

struct CountCell {
  View view;
  int channels, highDigit;
  unsigned long long* counts;

  // Lanes with the same digit add once between them, or a flat background would queue on one counter.
  __device__ void operator()(int x, int y, int z) const {
    for (int channel = 0; channel < channels; ++channel) {
      const int digit = digitOf(view.load(view.offset(x, y, z) + channel), highDigit);
      const unsigned alike = __match_any_sync(__activemask(), digit);
      if (digit >= 0 && __ffs(alike) - 1 == threadIdx.x % warpSize) atomicAdd(counts + digit, __popc(alike));
    }
  }
};

}  // namespace

std::vector<Moments> blockMomentsOnGpu(Stream& stream, const View& view, bool skipsZeros) {
  const Tiling blocks(view.box, momentBlock);
  const std::size_t count = std::size_t{blocks.bricks()} * view.channels;
  auto* results = stream.scratch<Moments>(count);
  momentsKernel<<<dim3(blocks.bricks(), view.channels), threads, 0, stream.cuda()>>>(view, blocks, skipsZeros, results);
  checkLaunch();
  return stream.receive(results, count);
}

std::vector<std::uint64_t> countDigitsOnGpu(Stream& stream, const View& view, int channels, int highDigit) {
  auto* counts = stream.scratch<std::uint64_t>(digitCount);
  stream.fill(counts, 0, digitCount * sizeof *counts);
  forEachCellOnGpu(stream, view.box,
                   CountCell{view, channels, highDigit, reinterpret_cast<unsigned long long*>(counts)});
  return stream.receive(counts, digitCount);
}

}  // namespace diptych::kernels
