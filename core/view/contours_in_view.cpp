#include "core/view/contours_in_view.h"

#include <algorithm>

#include "core/io/maps/contour_lines.h"

namespace diptych::detail {
namespace {

/// The least mean distance between lines.
constexpr double leastGapPixels = 5;
/// A patch reaches far beyond a view that is zoomed in closely, and all of it is traced.
constexpr double mostLinesPerCell = 8;

/// The mean change of height from one cell to the next, along the steepest way.
double meanRiseOf(const Patch& heights) {
  const std::int64_t width = heights.description.grid.size[0], height = heights.description.grid.size[1];
  double sum = 0, count = 0;
  for (std::int64_t y = 1; y < height; ++y) {
    const float* row = &heights.values[y * width];
    for (std::int64_t x = 1; x < width; ++x) {
      const double across = row[x] - row[x - 1], down = row[x] - row[x - width];
      const double rise = std::sqrt(across * across + down * down);
      if (!std::isfinite(rise)) continue;
      sum += rise;
      ++count;
    }
  }
  return count > 0 ? sum / count : 0;
}

/// First to the major lines, and then by 2, 5, 10 and so on. Those that are left are all among those asked for.
ContourLevels thinned(const ContourLevels& asked, double leastInterval) {
  if (asked.interval >= leastInterval) return asked;
  const double coarse = asked.interval * std::max(asked.major, 1), least = std::max(leastInterval / coarse, 1.);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double factor = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  return {coarse * factor, asked.base, asked.major};
}

/// GDAL gives a corner at each side of a cell that a line crosses, and those may lie very close together.
void dropNeedlessCorners(std::vector<Vec3>& points, const Affine& toCells) {
  constexpr double nearCells = 0.5;
  if (points.size() < 8) return;
  std::size_t kept = 1;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (i + 1 == points.size() || length(toCells.direction(points[i] - points[kept - 1])) >= nearCells)
      points[kept++] = points[i];
  }
  points.resize(kept);
}

}  // namespace

std::shared_ptr<const Contours> contoursInView(const Contours& asked, const std::shared_ptr<const Patch>& heights,
                                               const Camera& camera, std::shared_ptr<const Contours> previous,
                                               const std::stop_token& stop) {
  if (heights->values.empty()) return nullptr;
  const Affine toCells = heights->description.grid.indexToWorld.inverse();
  const double cellsPerPixel = length(cross(toCells.direction(camera.right), toCells.direction(camera.down)));
  const double leastGapCells = std::max(leastGapPixels * std::sqrt(cellsPerPixel), 1 / mostLinesPerCell);
  const ContourLevels levels = thinned(asked.levels, meanRiseOf(*heights) * leastGapCells);
  const bool isThinned = levels != asked.levels;
  if (previous && previous->tracedOn == heights && previous->levels == levels && previous->isThinned == isThinned)
    return previous;

  Contours traced{levels, asked.heights, asked.unit, {}, heights, isThinned};
  traced.lines =
      traceContours(heights->description, reinterpret_cast<const std::byte*>(heights->values.data()), levels, stop);
  if (heights->shrink[0] > 1) {
    for (ContourLine& line : traced.lines) dropNeedlessCorners(line.points, toCells);
  }
  return std::make_shared<Contours>(std::move(traced));
}

}  // namespace diptych::detail
