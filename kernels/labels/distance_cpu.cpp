#include <algorithm>

#include "kernels/labels/distance_math.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {
namespace {

/// So many neighbouring lines share their cache lines, and are copied out and back together.
constexpr int linesPerBundle = 16;

/// Of a line with a pitch of 1. Nothing beyond a site is nearer than it, so the stretches between sites are taken
/// apart.
void takeBetweenSites(const Envelope& line) {
  std::fill_n(line.output, line.count, 0.F);
  for (int first = 0, end = 0; end < line.count;) {
    for (first = end; first < line.count && line.input[first] == 0;) ++first;
    for (end = first; end < line.count && line.input[end] != 0;) ++end;
    if (first == end) return;
    Envelope stretch = line;
    first = larger(first - 1, 0);
    stretch.input += first;
    stretch.output += first;
    stretch.count = smaller(end + 1, line.count) - first;
    stretch.markLowest();
    stretch.takeLowest();
  }
}

DIPTYCH_VECTORISED void takeEnvelopes(const EnvelopeOfLines& lines, std::int64_t firstBundle, std::int64_t lastBundle) {
  const int width = lines.output.box.size(0), length = lines.output.box.size(lines.axis);
  const int bundlesPerRow = (width - 1) / linesPerBundle + 1;
  // An odd number of cache lines, so that the copies do not compete for the same ones.
  const std::int64_t pitch = ((length / 16 + 1) | 1) * std::int64_t{16};
  std::vector<float> heights(linesPerBundle * pitch), results(heights.size());
  std::vector<std::uint32_t> marks(length / 32 + 1);
  for (std::int64_t bundle = firstBundle; bundle < lastBundle; ++bundle) {
    const int x = static_cast<int>(bundle % bundlesPerRow) * linesPerBundle, count = smaller(linesPerBundle, width - x);
    const Envelope first = lines.envelopeOf(static_cast<int>(bundle / bundlesPerRow) * width + x);
    for (int cell = 0; cell < length; ++cell) {
      for (int k = 0; k < count; ++k) heights[k * pitch + cell] = first.input[cell * first.inputPitch + k];
    }
    for (int k = 0; k < count; ++k) {
      takeBetweenSites(
          {&heights[k * pitch], &results[k * pitch], marks.data(), 1, 1, 1, length, lines.weight, lines.unit});
    }
    for (int cell = 0; cell < length; ++cell) {
      for (int k = 0; k < count; ++k) first.output[cell * first.outputPitch + k] = results[k * pitch + cell];
    }
  }
}

void measureAlongRows(Stream& stream, const View& labels, const View& output, const DistanceAxes& axes) {
  const WordGrid grid(output.box);
  const Sites sites{grid, stream.scratch<Sites::Word>(grid.count())};
  forEachIndex(stream, grid.count(), MarkSites{sites, LabelView(labels), axes.toObjects});
  forEachIndex(stream, static_cast<int>(output.box.rows()), LinkSites{sites});
  forEachStrip(stream, output.box, DistancesInRows{sites, output, axes.weights[0]});
}

void measureAlongLines(Stream& stream, EnvelopeOfLines lines) {
  const Box& box = lines.output.box;
  if (stream.isGpu()) {
    lines.marks = stream.scratch<std::uint32_t>(lines.lineCount() * (box.size(lines.axis) / 32 + 1));
    return forEachIndexOnGpu(stream, static_cast<int>(lines.lineCount()), lines);
  }
  parallelFor(((box.size(0) - 1) / linesPerBundle + 1) * std::int64_t{box.size(3 - lines.axis)}, 4,
              [&](std::int64_t first, std::int64_t last) { takeEnvelopes(lines, first, last); });
}

}  // namespace

void measureDistances(Stream& stream, const View& input, const View& output, const DistanceAxes& axes) {
  // The CPU works on copies of the lines, and so in place. A GPU goes back and forth.
  const bool needsSecond = stream.isGpu() && axes.last > axes.first;
  const View second = needsSecond ? View::dense(stream.scratch<float>(output.box.cells()), output.box) : output;
  View from = input;
  for (int axis = axes.first; axis <= axes.last; ++axis) {
    const View to = (axes.last - axis) % 2 == 0 ? output : second;
    if (axis == 0) {
      measureAlongRows(stream, from, to, axes);
    } else {
      measureAlongLines(stream,
                        {from, to, axis, axes.weights[axis], axes.finishes && axis == axes.last ? axes.unit : 0});
    }
    from = to;
  }
}

}  // namespace diptych::kernels::detail
