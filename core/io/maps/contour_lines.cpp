#include "core/io/maps/contour_lines.h"

#include <gdal_alg.h>

#include <algorithm>
#include <span>

#include "core/data/dataset.h"
#include "core/data/text.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {
namespace {

struct Tracing {
  const Affine& indexToWorld;
  const ContourLevels& levels;
  std::vector<ContourLine> lines;
};

/// GDAL measures from the outer corner of the first cell.
CPLErr takeLine(double height, int count, double* x, double* y, void* given) {
  Tracing& tracing = *static_cast<Tracing*>(given);
  const auto [interval, base, major] = tracing.levels;
  const bool isMajor = major > 0 && std::llround((height - base) / interval) % major == 0;
  ContourLine& line = tracing.lines.emplace_back(ContourLine{height, isMajor, std::vector<Vec3>(count)});
  for (int i = 0; i < count; ++i) line.points[i] = tracing.indexToWorld({x[i] - 0.5, y[i] - 0.5, 0});
  return CE_None;
}

template <class T>
void requireFewLevels(std::span<const T> values, const ContourLevels& levels) {
  constexpr double mostLevels = 1e5, farthestLevel = 1e9;
  double low = INFINITY, high = -INFINITY;
  for (const double value : values) {
    if (std::isfinite(value)) low = std::min(low, value), high = std::max(high, value);
  }
  if (low > high) return;
  if (high - low <= mostLevels * levels.interval && std::abs(high - levels.base) < farthestLevel * levels.interval)
    return;
  throw usageError("contours every " + toText(levels.interval, 7) + " from " + toText(low, 7) + " to " +
                       toText(high, 7) + " are too many.",
                   {"Give a larger interval, or --nodata if one of those is no height."});
}

template <class T>
std::vector<ContourLine> trace(const Grid& grid, std::span<const T> values, const ContourLevels& levels,
                               const std::stop_token& stop) {
  requireFewLevels(values, levels);
  startGdal();
  Tracing tracing{grid.indexToWorld, levels};
  {
    // The lines that are still open are handed over when it is destroyed.
    const std::unique_ptr<void, void (*)(void*)> generator(
        GDAL_CG_Create(grid.size[0], grid.size[1], TRUE, NAN, levels.interval, levels.base, takeLine, &tracing),
        GDAL_CG_Destroy);
    std::vector<double> row(grid.size[0]);
    for (std::int64_t y = 0; y < grid.size[1]; ++y) {
      throwIfStopped(stop);
      std::ranges::transform(values.subspan(y * row.size(), row.size()), row.begin(),
                             [](T value) { return std::isfinite(value) ? value : NAN; });
      if (GDAL_CG_FeedLine(generator.get(), row.data()) != CE_None)
        throw usageError("the contours cannot be traced: " + gdalCause() + ".");
    }
  }
  return std::move(tracing.lines);
}

}  // namespace

std::vector<ContourLine> traceContours(const Description& heights, const std::byte* values, const ContourLevels& levels,
                                       const std::stop_token& stop) {
  const auto traceAs = [&]<class T>(T) {
    return trace(heights.grid, std::span(reinterpret_cast<const T*>(values), heights.whole().cells()), levels, stop);
  };
  return heights.encoding.type == ValueType::float64 ? traceAs(0.) : traceAs(0.F);
}

}  // namespace diptych::detail
