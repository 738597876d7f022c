#include "core/view/surface_picking.h"

#include <algorithm>

namespace diptych::detail {
namespace {

Vec3 worldOfPoint(const Surface& surface, std::size_t point) {
  const Picture& drape = surface.drape;
  return drape.corner + drape.row * surface.drapeAt[2 * point] + drape.column * surface.drapeAt[2 * point + 1];
}

}  // namespace

std::size_t pointNearest(const Surface& surface, Vec3 world) {
  std::size_t nearest = 0;
  double least = INFINITY;
  // The two triangles of a square begin with the same corner.
  for (std::size_t corner = 0; corner < surface.triangles.size(); corner += 6) {
    const Vec3 apart = worldOfPoint(surface, surface.triangles[corner]) - world;
    const double square = apart.x * apart.x + apart.y * apart.y;
    if (square < least) std::tie(least, nearest) = std::pair(square, surface.triangles[corner]);
  }
  return nearest;
}

std::optional<Vec3> groundSeenAt(const Surface& surface, const std::function<Vec3(const float*)>& project, double x,
                                 double y) {
  std::vector<Vec3> seen(surface.points.size() / 3);
  for (std::size_t point = 0; point < seen.size(); ++point)
    seen[point] = project(&surface.points[3 * point]) - Vec3{x, y, 0};
  std::optional<Vec3> found;
  double nearest = INFINITY;
  for (std::size_t first = 0; first < surface.triangles.size(); first += 3) {
    const std::int32_t* corners = &surface.triangles[first];
    const Vec3 a = seen[corners[0]], b = seen[corners[1]], c = seen[corners[2]];
    Vec3 shares{cross(b, c).z, cross(c, a).z, cross(a, b).z};
    shares = shares * (1 / (shares.x + shares.y + shares.z));
    const double depth = dot(shares, {a.z, b.z, c.z});
    if (!(shares.x >= 0 && shares.y >= 0 && shares.z >= 0 && depth > 0 && depth < nearest)) continue;
    nearest = depth;
    found = worldOfPoint(surface, corners[0]) * shares.x + worldOfPoint(surface, corners[1]) * shares.y +
            worldOfPoint(surface, corners[2]) * shares.z;
  }
  return found;
}

}  // namespace diptych::detail
