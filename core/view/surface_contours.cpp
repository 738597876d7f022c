#include "core/view/surface_contours.h"

#include <cmath>

namespace diptych::detail {

void layOnSurface(const std::vector<ContourLine>& lines, const Patch& heights, Surface& surface) {
  if (surface.triangles.empty()) return;
  const Grid& grid = heights.description.grid;
  const Affine toCells = grid.indexToWorld.inverse();
  const auto onSurface = [&](Vec3 world) -> std::optional<Vec3> {
    const Vec3 cell = toCells(world);
    const double left = std::floor(cell.x), top = std::floor(cell.y);
    if (!(left >= 0 && top >= 0 && left + 1 < grid.size[0] && top + 1 < grid.size[1])) return std::nullopt;
    Vec3 sum;
    for (const int down : {0, 1}) {
      for (const int across : {0, 1}) {
        const auto corner = static_cast<std::size_t>((top + down) * grid.size[0] + left + across);
        if (!std::isfinite(heights.values[corner])) return std::nullopt;
        const float* point = &surface.points[3 * corner];
        const double weight = (1 - std::abs(cell.x - left - across)) * (1 - std::abs(cell.y - top - down));
        sum = sum + Vec3{point[0], point[1], point[2]} * weight;
      }
    }
    return sum;
  };
  for (const ContourLine& line : lines) {
    std::vector<float>& ends = line.major ? surface.majorContours : surface.minorContours;
    std::optional<Vec3> last;
    for (const Vec3 world : line.points) {
      const std::optional<Vec3> next = onSurface(world);
      if (last && next) {
        for (const Vec3 end : {*last, *next}) ends.insert(ends.end(), {float(end.x), float(end.y), float(end.z)});
      }
      last = next;
    }
  }
}

}  // namespace diptych::detail
