#include <vector>

#include "kernels/filter/shrink.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/runtime/rows.h"

namespace diptych::kernels {
namespace {

DIPTYCH_VECTORISED void addValid(const float* values, std::int64_t count, float* __restrict sums,
                                 float* __restrict counts) {
  for (std::int64_t i = 0; i < count; ++i) {
    sums[i] += isMissing(values[i]) ? 0 : values[i];
    counts[i] += isMissing(values[i]) ? 0.F : 1.F;
  }
}

/// Sums down the columns first, which vectorises.
void shrinkRow(const ShrinkCell& cell, int y, int z) {
  const View &input = cell.input, &output = cell.output;
  const int firstX = output.box.begin[0];
  const Box first = cell.covered(firstX, y, z);
  const std::int64_t channels = input.channels;
  const std::int64_t count = (cell.covered(output.box.end[0] - 1, y, z).end[0] - first.begin[0]) * channels;
  thread_local std::vector<float> values, sums, counts;
  values.resize(count);
  if (cell.factors == Int3{1, 1, 1}) {
    decodeRun(input, input.offset(firstX, y, z), count, values.data());
    return encodeRun(values.data(), count, output, output.offset(firstX, y, z));
  }

  if (cell.picks) {
    const int row = first.begin[1] + first.size(1) / 2, slice = first.begin[2] + first.size(2) / 2;
    decodeRun(input, input.offset(first.begin[0], row, slice), count, values.data());
    const std::int64_t width = count / channels;
    std::int64_t picked = 0;
    for (std::int64_t x = 0; x < width; x += cell.factors[0]) {
      const std::int64_t middle = x + smaller<std::int64_t>(cell.factors[0], width - x) / 2;
      for (int channel = 0; channel < channels; ++channel) values[picked++] = values[middle * channels + channel];
    }
    return encodeRun(values.data(), picked, output, output.offset(firstX, y, z));
  }

  sums.assign(count, 0);
  counts.assign(count, 0);
  for (int slice = first.begin[2]; slice < first.end[2]; ++slice) {
    for (int row = first.begin[1]; row < first.end[1]; ++row) {
      decodeRun(input, input.offset(first.begin[0], row, slice), count, values.data());
      addValid(values.data(), count, sums.data(), counts.data());
    }
  }
  std::int64_t means = 0;
  for (std::int64_t start = 0, step = cell.factors[0] * channels; start < count; start += step) {
    for (int channel = 0; channel < channels; ++channel) {
      float sum = 0, valid = 0;
      for (std::int64_t i = start + channel; i < smaller(start + step, count); i += channels) {
        sum += sums[i];
        valid += counts[i];
      }
      values[means++] = sum / valid;
    }
  }
  encodeRun(values.data(), means, output, output.offset(firstX, y, z));
}

}  // namespace

void shrink(Stream& stream, const View& input, const View& output, Int3 factors, bool picks) {
  const ShrinkCell cell{input, output, factors, picks};
  if (stream.isGpu()) return forEachCell(stream, output.box, cell);
  forEachRow(output.box, std::int64_t{factors[0]} * factors[1] * factors[2],
             [&](int y, int z) { shrinkRow(cell, y, z); });
}

}  // namespace diptych::kernels
