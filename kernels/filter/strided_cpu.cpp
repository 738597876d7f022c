#include <algorithm>
#include <vector>

#include "kernels/filter/strided.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/runtime/rows.h"

namespace diptych::kernels::detail {
namespace {

/// On a row that has been laid out with its reflections.
constexpr int tapsPerRound = 32;
DIPTYCH_VECTORISED float weightedSum(const float* weights, const float* values, int taps) {
  std::array<float, tapsPerRound> sums{};
  for (; taps >= tapsPerRound; taps -= tapsPerRound, weights += tapsPerRound, values += tapsPerRound) {
    for (int lane = 0; lane < tapsPerRound; ++lane) sums[lane] = fmaf(weights[lane], values[lane], sums[lane]);
  }
  float total = 0;
  for (int k = 0; k < taps; ++k) total = fmaf(weights[k], values[k], total);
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
    std::vector<float> row(offsets.size()), decoded(std::int64_t{input.box.size(0)} * input.channels);
    decodeRun(input, input.offset(input.box.begin[0], y, z), std::ssize(decoded), decoded.data());
    for (int c = 0; c < input.channels; ++c) {
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = decoded[offsets[i] + c];
      float* sums = output.as<float>() + output.offset(output.box.begin[0], y, z) + c;
      for (std::int64_t node = 0; node < nodes; ++node)
        sums[node * output.channels] = weightedSum(line.weights, &row[node * line.stride], taps);
    }
  });
}

/// The sums of `StridedLine` across rows or slices, for a whole row at a time.
DIPTYCH_VECTORISED void filterAcrossRows(const StridedLine& line, int y, int z) {
  constexpr int lanes = StridedLine::lanes, together = 256;
  const View &input = line.input, &output = line.output;
  const int start = line.first + (line.axis == 1 ? y : z) * line.stride - line.radius, x = output.box.begin[0];
  const std::int64_t count = std::int64_t{output.box.size(0)} * output.channels;
  for (std::int64_t first = 0; first < count; first += together) {
    const std::int64_t width = std::min<std::int64_t>(together, count - first);
    std::array<std::array<float, together>, lanes> sums{};
    for (int k = 0; k <= 2 * line.radius; ++k) {
      const int at = beyondBorder(start + k, line.size, Border::reflect);
      const float* row = input.as<float>() + input.offset(x, line.axis == 1 ? at : y, line.axis == 2 ? at : z) + first;
      const float weight = line.weights[k];
      float* __restrict__ lane = sums[k % lanes].data();
      for (int i = 0; i < width; ++i) lane[i] = fmaf(weight, row[i], lane[i]);
    }
    float* totals = output.as<float>() + output.offset(x, y, z) + first;
    std::fill_n(totals, width, 0.F);
    for (const auto& lane : sums) {
      for (int i = 0; i < width; ++i) totals[i] += lane[i];
    }
  }
}

DIPTYCH_VECTORISED void interpolateAcrossRows(const BetweenNodes& cell, int y, int z) {
  const View& output = cell.output;
  const std::array<float, 4> weights = cell.weightsAt(cell.axis == 1 ? y : z);
  const float* nodes = cell.nodesAt(output.box.begin[0], y, z);
  const std::int64_t count = std::int64_t{output.box.size(0)} * output.channels,
                     pitch = pitchAlong(cell.input, cell.axis);
  std::vector<float> row(count);
  for (std::int64_t i = 0; i < count; ++i) row[i] = BetweenNodes::mix(weights, nodes + i, pitch);
  encodeRun(row.data(), count, output, output.offset(output.box.begin[0], y, z));
}

}  // namespace

void filterAtNodes(Stream& stream, const StridedLine& line) {
  if (stream.isGpu()) return forEachCellOnGpu(stream, line.output.box, line);
  if (line.axis == 0) return filterRows(line);
  forEachRow(line.output.box, line.radius / 2, [&](int y, int z) { filterAcrossRows(line, y, z); });
}

void interpolateBetweenNodes(Stream& stream, const BetweenNodes& cell) {
  if (stream.isGpu() || cell.axis == 0) return forEachCell(stream, cell.output.box, cell);
  forEachRow(cell.output.box, 1, [&](int y, int z) { interpolateAcrossRows(cell, y, z); });
}

void unpackCells(Stream& stream, const UnpackCell& cell) { forEachCell(stream, cell.output.box, cell); }
void packCells(Stream& stream, const PackCell& cell) { forEachCell(stream, cell.output.box, cell); }

}  // namespace diptych::kernels::detail
