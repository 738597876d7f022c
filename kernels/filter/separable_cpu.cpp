#include <algorithm>
#include <numeric>

#include "kernels/filter/separable.h"
#include "kernels/filter/separable_math.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/runtime/rows.h"

namespace diptych::kernels {
namespace {

DIPTYCH_VECTORISED void addPair(const float* a, const float* b, float weight, std::int64_t count,
                                float* __restrict sums) {
  for (std::int64_t i = 0; i < count; ++i) sums[i] = fmaf(weight, a[i] + b[i], sums[i]);
}

/// The same sums as `FilterLine` makes, a whole row at a time.
void filterRow(const FilterLine& line, int y, int z) {
  const Box& box = line.output.box;
  const std::int64_t channels = line.input.channels, count = box.size(0) * channels;
  const float* centre = line.input.as<float>() + line.input.offset(box.begin[0], y, z);
  thread_local std::vector<float> zeros, padded;
  zeros.resize(std::max<std::size_t>(zeros.size(), count));

  if (line.axis == 0) {
    padded.resize(count + 2 * channels * line.radius);
    float* middle = padded.data() + line.radius * channels;
    std::copy_n(centre, count, middle);
    for (int k = 1; k <= line.radius; ++k) {
      for (const int step : {-k, box.size(0) - 1 + k}) {
        std::int64_t offset = 0;
        const bool found = line.findTap(box.begin[0], step, offset);
        std::copy_n(found ? centre + offset : zeros.data(), channels, middle + step * channels);
      }
    }
    centre = middle;
  }
  const auto tapRow = [&](int step) {
    std::int64_t offset = step * channels;
    return line.axis == 0 || line.findTap(line.axis == 1 ? y : z, step, offset) ? centre + offset : zeros.data();
  };

  float* sums = line.output.as<float>() + line.output.offset(box.begin[0], y, z);
  const float* weights = line.weightsOfRow(y);
  std::fill_n(sums, count, 0.F);
  for (int k = line.radius; k > 0; --k) addPair(tapRow(-k), tapRow(k), weights[k], count, sums);
  addPair(centre, zeros.data(), weights[0], count, sums);
}

View scratchView(Stream& stream, const Box& box, int channels) {
  return View::dense(stream.scratch<float>(box.cells() * channels), box, channels);
}

View unpack(Stream& stream, const View& input, bool weighted) {
  if (input.codec.isPlainFloat() && !weighted) return input;
  const View plain = scratchView(stream, input.box, input.channels * (weighted ? 2 : 1));
  if (stream.isGpu() || weighted) {
    forEachCell(stream, plain.box, UnpackCell{input, plain, weighted});
  } else {
    const int x = input.box.begin[0];
    forEachRow(plain.box, 1, [&](int y, int z) {
      decodeRun(input, input.offset(x, y, z), plain.rowPitch, plain.as<float>() + plain.offset(x, y, z));
    });
  }
  return plain;
}

}  // namespace

Taps gaussianTaps(double sigmaCells) {
  const auto radius = static_cast<int>(std::floor(4 * sigmaCells + 0.5));
  std::vector<double> bell(radius + 1, 1);
  for (int k = 1; k <= radius; ++k) bell[k] = std::exp(-0.5 * k * k / (sigmaCells * sigmaCells));
  const double total = 2 * std::accumulate(bell.begin(), bell.end(), 0.) - 1;
  Taps taps{radius, std::vector<float>(bell.size())};
  std::ranges::transform(bell, taps.weights.begin(), [&](double weight) { return weight / total; });
  return taps;
}

void filterSeparably(Stream& stream, const View& input, const View& output, const SeparableFilter& filter) {
  if (output.box.cells() == 0) return;
  const bool needsPacking =
      filter.skipsNodata || filter.keepsLastChannel || filter.subtracts || !output.codec.isPlainFloat();
  int lastAxis = -1;
  for (int axis = 0; axis < 3; ++axis) lastAxis = filter.taps[axis].radius > 0 ? axis : lastAxis;

  View current = unpack(stream, input, filter.skipsNodata);
  Box box = input.box;
  for (int axis = 0; axis <= lastAxis; ++axis) {
    const Taps& taps = filter.taps[axis];
    box.begin[axis] = output.box.begin[axis];
    box.end[axis] = output.box.end[axis];
    if (taps.radius == 0) continue;
    const View next = axis == lastAxis && !needsPacking ? output : scratchView(stream, box, current.channels);
    const int weightsPerRow = std::ssize(taps.weights) > taps.radius + 1 ? taps.radius + 1 : 0;
    const FilterLine line{current,
                          next,
                          axis,
                          filter.size[axis],
                          taps.radius,
                          filter.reflects,
                          stream.send(taps.weights),
                          weightsPerRow,
                          input.box.begin[1]};
    if (stream.isGpu()) {
      forEachCellOnGpu(stream, next.box, line);
    } else {
      forEachRow(next.box, taps.radius / 4 + 1, [&](int y, int z) { filterRow(line, y, z); });
    }
    current = next;
  }
  if (!needsPacking && lastAxis >= 0) return;
  forEachCell(stream, output.box,
              PackCell{input, current, output, filter.skipsNodata, filter.keepsLastChannel, filter.subtracts});
}

}  // namespace diptych::kernels
