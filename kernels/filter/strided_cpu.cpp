#include <vector>

#include "kernels/filter/strided.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::kernels::detail {
namespace {

/// The sums of `StridedLine` in the same order, on a row that has been laid out with its reflections.
DIPTYCH_VECTORISED float weightedSum(const float* weights, const float* values, int taps) {
  constexpr int lanes = StridedLine::lanes;
  std::array<float, lanes> sums{};
  int k = 0;
  for (; k + lanes <= taps; k += lanes) {
#pragma GCC unroll 1
    for (int lane = 0; lane < lanes; ++lane) sums[lane] = fmaf(weights[k + lane], values[k + lane], sums[lane]);
  }
  for (int lane = 0; k + lane < taps; ++lane) sums[lane] = fmaf(weights[k + lane], values[k + lane], sums[lane]);
  float total = 0;
  for (const float sum : sums) total += sum;
  return total;
}

void filterRows(const StridedLine& line) {
  const View &input = line.input, &output = line.output;
  const int nodes = output.box.size(0), taps = 2 * line.radius + 1;
  const int start = line.first + output.box.begin[0] * line.stride - line.radius;
  std::vector<std::int64_t> offsets(std::size_t{1} * (nodes - 1) * line.stride + taps);
  for (int i = 0; i < std::ssize(offsets); ++i) {
    offsets[i] =
        std::int64_t{beyondBorder(start + i, line.size, Border::reflect) - input.box.begin[0]} * input.channels;
  }
  forEachRow(output.box, taps, [&](int y, int z) {
    std::vector<float> row(offsets.size());
    for (int c = 0; c < input.channels; ++c) {
      const float* stored = input.as<float>() + input.offset(input.box.begin[0], y, z) + c;
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = stored[offsets[i]];
      float* sums = output.as<float>() + output.offset(output.box.begin[0], y, z) + c;
      for (std::int64_t node = 0; node < nodes; ++node)
        sums[node * output.channels] = weightedSum(line.weights, &row[node * line.stride], taps);
    }
  });
}

}  // namespace

void filterAtNodes(Stream& stream, const StridedLine& line) {
  if (stream.isGpu() || line.axis != 0) return forEachCell(stream, line.output.box, line);
  filterRows(line);
}

void unpackCells(Stream& stream, const UnpackCell& cell) { forEachCell(stream, cell.output.box, cell); }
void packCells(Stream& stream, const PackCell& cell) { forEachCell(stream, cell.output.box, cell); }

}  // namespace diptych::kernels::detail
