#include <mutex>

#include "kernels/reduce/reduce_math.h"
#include "kernels/runtime/parallel.h"
#include "kernels/runtime/rows.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels {
namespace {

/// One running total per value of a row, in a layout that vectorises.
struct Columns {
  std::vector<double> sum, squares;
  std::vector<float> count, minimum, maximum;

  explicit Columns(std::size_t size)
      : sum(size), squares(size), count(size), minimum(size, infinity), maximum(size, -infinity) {}
};

DIPTYCH_VECTORISED void addRow(const float* __restrict values, std::int64_t size, bool skipsZeros,
                               float* __restrict count, double* __restrict sum, double* __restrict squares,
                               float* __restrict minimum, float* __restrict maximum) {
  for (std::int64_t i = 0; i < size; ++i) {
    const Moments one = momentsOf(values[i], skipsZeros);
    count[i] += static_cast<float>(one.count);
    sum[i] += one.sum;
    squares[i] += one.squares;
    minimum[i] = smaller(minimum[i], one.minimum);
    maximum[i] = larger(maximum[i], one.maximum);
  }
}

void measureBlock(const View& view, const Box& block, bool skipsZeros, Moments* perChannel) {
  const std::int64_t size = std::int64_t{block.size(0)} * view.channels;
  std::vector<float> values(size);
  Columns columns(size);
  for (int y = block.begin[1]; y < block.end[1]; ++y) {
    decodeRun(view, view.offset(block.begin[0], y, block.begin[2]), size, values.data());
    addRow(values.data(), size, skipsZeros, columns.count.data(), columns.sum.data(), columns.squares.data(),
           columns.minimum.data(), columns.maximum.data());
  }
  for (std::int64_t i = 0; i < size; ++i) {
    perChannel[i % view.channels].add(
        {columns.count[i], columns.sum[i], columns.squares[i], columns.minimum[i], columns.maximum[i]});
  }
}

}  // namespace

std::vector<Moments> blockMoments(Stream& stream, const View& view, bool skipsZeros) {
  if (view.box.cells() == 0) return {};
  if (stream.isGpu()) return blockMomentsOnGpu(stream, view, skipsZeros);
  const Tiling blocks(view.box, momentBlock);
  std::vector<Moments> moments(std::size_t{blocks.bricks()} * view.channels);
  parallelFor(blocks.bricks(), 2, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i)
      measureBlock(view, blocks.brick(i), skipsZeros, &moments[i * view.channels]);
  });
  return moments;
}

std::vector<std::uint64_t> countDigits(Stream& stream, const View& view, int channels, int highDigit) {
  if (stream.isGpu()) return countDigitsOnGpu(stream, view, channels, highDigit);
  std::vector<std::uint64_t> total(digitCount);
  std::mutex mutex;
  const Box& box = view.box;
  parallelFor(box.rows(), (1 << 20) / box.size(0) + 1, [&](std::int64_t first, std::int64_t last) {
    std::vector<std::uint64_t> counts(digitCount);
    std::vector<float> values(std::int64_t{box.size(0)} * view.channels);
    for (std::int64_t row = first; row < last; ++row) {
      const std::int64_t at = row / box.size(1) * view.slicePitch + row % box.size(1) * view.rowPitch;
      decodeRun(view, at, std::ssize(values), values.data());
      for (std::size_t cell = 0; cell < values.size(); cell += view.channels) {
        for (int channel = 0; channel < channels; ++channel) {
          if (const int digit = digitOf(values[cell + channel], highDigit); digit >= 0) ++counts[digit];
        }
      }
    }
    const std::scoped_lock lock(mutex);
    for (int digit = 0; digit < digitCount; ++digit) total[digit] += counts[digit];
  });
  return total;
}

}  // namespace diptych::kernels
