#include <algorithm>

#include "kernels/runtime/parallel.h"
#include "kernels/runtime/rows.h"
#include "kernels/runtime/tiling.h"
#include "kernels/terrain/neighbourhood_math.h"

namespace diptych::kernels {
namespace {

// Three rows of a strip this wide stay in the first-level cache.
constexpr int stripWidth = 1024;
constexpr int stripHeight = 32;

/// Each row starts one cell before the first value. Returns whether any cell needs care.
template <TerrainFormula formula, class Real>
DIPTYCH_VECTORISED bool quickRow(const Real* __restrict top, const Real* __restrict middle,
                                 const Real* __restrict bottom, int count, GroundMetric metric,
                                 const TerrainParameters& parameters, float* __restrict values) {
  const TerrainParameters given = parameters;
  for (int x = 0; x < count; ++x) {
    const Window<Real> window{top[x],        top[x + 1], top[x + 2],    middle[x],    middle[x + 1],
                              middle[x + 2], bottom[x],  bottom[x + 1], bottom[x + 2]};
    values[x] = quickValue<formula>(window, metric, given);
  }
  // In a loop of its own, or neither would vectorise.
  int unfinished = 0;
  for (int x = 0; x < count; ++x) unfinished |= values[x] == needsCare ? 1 : 0;
  return unfinished != 0;
}

/// Cells beyond the raster are NaN, which sends their neighbours the careful way.
template <class Real>
void loadRow(const View& heights, const Box& strip, int y, const TerrainParameters& given, Real* row) {
  const int count = strip.size(0) + 2;
  if (y < 0 || y >= given.height) return std::fill(row, row + count, notANumber);
  const int first = std::max(strip.begin[0] - 1, 0), last = std::min(strip.end[0] + 1, given.width);
  row[0] = row[count - 1] = notANumber;
  decodeUnscaledRun(heights, heights.offset(first, y, strip.begin[2]), last - first, row + first - strip.begin[0] + 1);
}

template <TerrainFormula formula, class Real>
void computeStrip(const View& heights, const View& output, const Box& strip, const TerrainParameters& given) {
  std::array<std::array<Real, stripWidth + 2>, 3> rows;
  std::array<float, stripWidth> values;
  const auto row = [&](int y) { return rows[(y + 1) % 3].data(); };
  const int x0 = strip.begin[0], z = strip.begin[2], count = strip.size(0);

  for (const int y : {strip.begin[1] - 1, strip.begin[1]}) loadRow(heights, strip, y, given, row(y));
  for (int y = strip.begin[1]; y < strip.end[1]; ++y) {
    loadRow(heights, strip, y + 1, given, row(y + 1));
    const GroundMetric metric = metricOfRow(output, y, given);
    if (quickRow<formula>(row(y - 1), row(y), row(y + 1), count, metric, given, values.data())) {
      for (int i = 0; i < count; ++i) {
        if (values[i] == needsCare) values[i] = carefulValue<formula>(heights, x0 + i, y, z, metric, given);
      }
    }
    encodeRun(values.data(), count, output, output.offset(x0, y, z));
  }
}

}  // namespace

void terrainNeighbourhood(Stream& stream, const View& heights, const View& output,
                          const TerrainParameters& parameters) {
  if (output.box.cells() == 0) return;
  if (stream.isGpu()) return terrainNeighbourhoodOnGpu(stream, heights, output, parameters);

  const Tiling strips(output.box, {stripWidth, stripHeight, 1});
  withFormula(parameters.formula, [&](auto formula) {
    const auto compute = heights.codec.isWide() ? computeStrip<formula(), double> : computeStrip<formula(), float>;
    parallelFor(strips.bricks(), 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t strip = first; strip < last; ++strip) compute(heights, output, strips.brick(strip), parameters);
    });
  });
}

}  // namespace diptych::kernels
