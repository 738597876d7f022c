#include "core/workspace/mark_sizes.h"

#include <cmath>
#include <numbers>

namespace diptych::detail {
namespace {

/// From one place to another in true lengths, at the scale of `where`.
Vec3 trueRun(const Grid& grid, Vec3 from, Vec3 to, Vec3 where) {
  const Affine toIndex = grid.indexToWorld.inverse();
  if (grid.space == Space::pixels) return toIndex.direction(to - from);
  return Affine::scaling(grid.unitLengthAt(toIndex(where))).direction(to - from);
}

}  // namespace

double sizeOf(const Mark& mark, const Grid& grid) {
  if (grid.space == Space::sinogram) return NAN;
  const std::vector<Vec3>& points = mark.points;
  if (mark.shape == Mark::Shape::angle) {
    const Vec3 a = trueRun(grid, points[1], points[0], points[1]), b = trueRun(grid, points[1], points[2], points[1]);
    return std::atan2(length(cross(a, b)), dot(a, b)) / radiansPerDegree;
  }
  // In pieces, since the length of a degree changes along an edge.
  constexpr int pieces = 64;
  double distance = 0;
  Vec3 area, reached;
  for (std::size_t i = 0; i < (isRegion(mark) ? points.size() : 1); ++i) {
    const Vec3 piece = (points[(i + 1) % points.size()] - points[i]) * (1.0 / pieces);
    for (int n = 0; n < pieces; ++n) {
      const Vec3 from = points[i] + piece * n, to = from + piece;
      const Vec3 run = trueRun(grid, from, to, from + piece * 0.5);
      // Eastings at their own latitude and summed northings make a map that keeps areas.
      Vec3 next = trueRun(grid, points[0], to, to);
      next.y = reached.y + run.y;
      area = area + cross(reached, next) * 0.5;
      reached = next;
      distance += length(run);
    }
  }
  if (!isRegion(mark)) return distance;
  return length(area) * (mark.shape == Mark::Shape::ellipse ? std::numbers::pi / 4 : 1);
}

}  // namespace diptych::detail
