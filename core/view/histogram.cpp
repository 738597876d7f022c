#include "core/view/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/default_look.h"
#include "core/data/logarithmic.h"
#include "core/data/statistics.h"
#include "core/run/preview.h"

namespace diptych {
namespace {

constexpr std::int64_t sampledCells = 1 << 15;

void addSample(const Patch& patch, int channel, std::int64_t wantedCells, std::vector<float>& sample) {
  const int channels = patch.description.channels;
  const std::int64_t cells = std::ssize(patch.values) / channels;
  const int first = std::max(channel, 0);
  const int afterLast = channel == allColours ? patch.description.colourChannels() : channel + 1;
  // A stride that shares a factor with a row's length would see only some columns.
  std::int64_t stride = std::max<std::int64_t>(cells / wantedCells, 1);
  while (cells > 0 && std::gcd(stride, cells) != 1) ++stride;
  sample.reserve(sample.size() + (cells / stride + 1) * (afterLast - first));
  for (std::int64_t cell = 0; cell < cells; cell += stride) {
    __builtin_prefetch(&patch.values[std::min(cell + 16 * stride, cells - 1) * channels]);
    const float* values = &patch.values[cell * channels];
    if (patch.description.hasAlpha && values[channels - 1] == 0) continue;
    for (int c = first; c < afterLast; ++c) {
      if (std::isfinite(values[c])) sample.push_back(values[c]);
    }
  }
}

float ranked(std::vector<float>& values, std::size_t rank) {
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
  return values[rank];
}

}  // namespace

Histogram histogramOf(const std::vector<const Patch*>& patches, int channel) {
  std::vector<float> sample;
  for (const Patch* patch : patches) addSample(*patch, channel, sampledCells / std::ssize(patches), sample);
  if (sample.empty()) return {};

  const auto [smallest, largest] = std::ranges::minmax(sample);
  Histogram histogram{.count = std::ssize(sample), .extent = {smallest, largest}};
  histogram.mean = std::accumulate(sample.begin(), sample.end(), 0.0) / histogram.count;
  const double span = histogram.extent.high - smallest;
  double width = span > 0 ? span / Histogram::mostBins : 1;
  int bins = Histogram::mostBins;
  // Whole numbers come equally many to a bin, or the outline would be a comb.
  if (std::ranges::all_of(sample, [](float value) { return value == std::floor(value); })) {
    width = std::ceil((span + 1) / bins);
    bins = static_cast<int>(std::ceil((span + 1) / width));
  }
  const bool byRatios = detail::isLogarithmic(patches.front()->full, histogram.extent) && span > 0;
  if (byRatios) {
    bins = Histogram::mostBins / 4;
    width = std::log(histogram.extent.high / smallest) / bins;
  }
  histogram.bins.resize(bins);
  double squares = 0;
  for (const double value : sample) {
    ++histogram.bins[std::min(static_cast<int>((byRatios ? std::log(value / smallest) : value - smallest) / width),
                              bins - 1)];
    squares += (value - histogram.mean) * (value - histogram.mean);
  }
  histogram.deviation = std::sqrt(squares / histogram.count);
  if (const DisplayHint& display = patches.front()->description.display; display.cyclic && display.range) {
    detail::DirectionSums directions(display.range->low, display.range->high);
    for (const float value : sample) directions.add(value);
    histogram.mean = directions.mean();
    histogram.deviation = directions.deviation();
  }

  const auto outliers = static_cast<std::size_t>(sample.size() * outlierShare);
  histogram.bulk = {ranked(sample, outliers), ranked(sample, sample.size() - 1 - outliers)};
  return histogram;
}

}  // namespace diptych
