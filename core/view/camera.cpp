#include "core/view/camera.h"

#include <algorithm>
#include <cmath>

#include "core/data/upright.h"
#include "core/run/preview.h"
#include "core/view/pixel_shape.h"

namespace diptych {
namespace {

/// Tilts a camera into the slices of an oblique grid, so that they are seen face on.
void faceSlices(Camera& camera, const Grid& grid) {
  const int depth = axisAlong(grid, camera.normal());
  const auto& axes = grid.indexToWorld.axes;
  const Vec3 normal = normalised(cross(axes[(depth + 1) % 3], axes[(depth + 2) % 3]));
  const Vec3 right = normalised(camera.right - normal * dot(camera.right, normal));
  const Vec3 down = cross(normal, right);
  camera.right = right;
  camera.down = dot(down, camera.down) < 0 ? down * -1 : down;
}

}  // namespace

Point Camera::toScreen(Vec3 world) const {
  const Vec3 offset = world - centre;
  return {width / 2 + dot(offset, right) / dot(right, right), height / 2 + dot(offset, down) / dot(down, down)};
}

Vec3 Camera::toWorld(Point screen) const {
  return centre + right * (screen.x - width / 2) + down * (screen.y - height / 2);
}

Vec3 Camera::normal() const { return cross(normalised(right), normalised(down)); }

Camera Camera::zoomed(double factor, Point about) const {
  const Vec3 fixed = toWorld(about);
  return {fixed + (centre - fixed) * (1 / factor), right * (1 / factor), down * (1 / factor), width, height};
}

Camera Camera::refined(double pixelsPerPixel) const {
  return {centre, right * (1 / pixelsPerPixel), down * (1 / pixelsPerPixel), width * pixelsPerPixel,
          height * pixelsPerPixel};
}

Viewport Camera::viewport() const {
  return {centre, right, down, static_cast<int>(std::ceil(width)), static_cast<int>(std::ceil(height))};
}

bool isVolume(const Grid& grid) { return std::ranges::min(grid.size) > 1; }

int flatAxis(const Grid& grid) { return grid.size[2] == 1 || isVolume(grid) ? 2 : grid.size[1] == 1 ? 1 : 0; }

Plane mainPlane(const Grid& grid) {
  if (isVolume(grid)) return Plane::axial;
  const int thin = flatAxis(grid);
  return static_cast<Plane>(facingAxis(grid.indexToWorld.axes[(thin + 1) % 3], grid.indexToWorld.axes[(thin + 2) % 3]));
}

int axisAlong(const Grid& grid, Vec3 normal) {
  const auto& axes = grid.indexToWorld.axes;
  return std::ranges::max({2, 1, 0}, {}, [&](int axis) {
    return std::abs(dot(normalised(cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3])), normal));
  });
}

Vec3 worldCentre(const Grid& grid) { return grid.indexToWorld(grid.centreIndex()); }

Vec3 worldOf(const Grid& grid, const Index& cell) {
  return grid.indexToWorld({static_cast<double>(cell[0]), static_cast<double>(cell[1]), static_cast<double>(cell[2])});
}

std::vector<Vec3> worldCorners(const Grid& grid) {
  std::vector<Vec3> corners;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 index;
    for (int axis = 0; axis < 3; ++axis) index[axis] = (corner >> axis & 1) * grid.size[axis] - 0.5;
    corners.push_back(grid.indexToWorld(index));
  }
  return corners;
}

std::optional<Index> cellAt(const Grid& grid, Vec3 world) {
  const Vec3 index = grid.indexToWorld.inverse()(world);
  Index cell{};
  for (int axis = 0; axis < 3; ++axis) {
    const double nearest = std::floor(index[axis] + 0.5);
    if (!(nearest >= 0 && nearest < grid.size[axis])) return std::nullopt;
    cell[axis] = nearest;
  }
  return cell;
}

Region visibleRegion(const Description& data, const Camera& camera) {
  const Affine toIndex = data.grid.indexToWorld.inverse();
  const std::array corners{toIndex(camera.toWorld({0, 0})), toIndex(camera.toWorld({camera.width, 0})),
                           toIndex(camera.toWorld({0, camera.height})),
                           toIndex(camera.toWorld({camera.width, camera.height}))};
  Region region = data.whole();
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == axisAlong(data.grid, camera.normal())) continue;
    const auto [low, high] = std::ranges::minmax(corners, {}, [axis](Vec3 corner) { return corner[axis]; });
    const auto size = static_cast<double>(data.grid.size[axis]);
    region.begin[axis] = std::clamp(std::floor(low[axis] + 0.5), 0.0, size);
    region.end[axis] = std::clamp(std::ceil(high[axis] + 0.5), 0.0, size);
  }
  return region;
}

Camera fittedCamera(const Description& data, Plane plane, double width, double height, const Grid* other) {
  const Grid& grid = data.grid;
  const Upright upright = uprightOf(data, static_cast<int>(plane));
  Camera camera{worldCentre(grid), upright.right, upright.down};
  faceSlices(camera, grid);
  if (grid.crs.geographic) {
    const Vec3 metres = grid.unitLengthAt(grid.centreIndex());
    camera.right = camera.right * (metres.y / metres.x);
  }
  camera.right = camera.right * detail::stretchOfPixels(grid);

  std::vector<Vec3> corners = worldCorners(grid);
  if (other != nullptr) std::ranges::copy(worldCorners(*other), std::back_inserter(corners));
  Point low = camera.toScreen(camera.centre), high = low;
  for (const Vec3 corner : corners) {
    const Point point = camera.toScreen(corner);
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  double across = (high.x - low.x) / width, along = (high.y - low.y) / height;
  if (grid.space != Space::sinogram) across = along = std::max(across, along);
  return {camera.toWorld({(low.x + high.x) / 2, (low.y + high.y) / 2}), camera.right * across, camera.down * along,
          width, height};
}

}  // namespace diptych
