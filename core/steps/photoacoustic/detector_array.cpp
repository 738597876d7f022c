#include "core/steps/photoacoustic/detector_array.h"

#include <algorithm>

namespace diptych {
namespace {

using Points = std::vector<Vec3>;

/// Positions are trusted to this share of the array's size.
constexpr double tolerance = 5e-3;

FieldOfView boundsOf(const Points& points) {
  FieldOfView bounds{points.front(), points.front()};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(points, {}, [axis](Vec3 point) { return point[axis]; });
    bounds.lowMillimetres[axis] = low[axis];
    bounds.highMillimetres[axis] = high[axis];
  }
  return bounds;
}

/// The centre of the circle or sphere that the points lie on, by least squares on |p|^2 = 2 p.c + constant.
std::optional<Vec3> centreOfCurvature(const Points& points, double size) {
  Vec3 mean;
  for (const Vec3 point : points) mean = mean + point * (1. / points.size());
  // The small diagonal leaves the centre in the plane of a ring.
  Affine normal = Affine::scaling(Vec3{1, 1, 1} * (1e-7 * size * size * points.size()));
  Vec3 moment;
  for (const Vec3 point : points) {
    const Vec3 p = point - mean;
    for (int axis = 0; axis < 3; ++axis) normal.axes[axis] = normal.axes[axis] + p * p[axis];
    moment = moment + p * (dot(p, p) / 2);
  }
  const Vec3 centre = mean + normal.inverse()(moment);
  const auto [nearest, farthest] = std::ranges::minmax(points, {}, [&](Vec3 point) { return length(point - centre); });
  if (length(farthest - centre) < 1.1 * length(nearest - centre)) return centre;
  return std::nullopt;
}

/// A line or a plane of detectors looks along +z if it can.
int depthAxisOf(Vec3 spread) {
  return std::ranges::min({2, 1, 0}, {}, [&](int axis) { return std::max(spread[axis], tolerance * length(spread)); });
}

}  // namespace

std::optional<DetectorLine> lineOf(const Acquisition& acquisition) {
  const Points& points = acquisition.detectorsMillimetres;
  const auto farthestFrom = [&](Vec3 from) {
    return std::ranges::max(points, {}, [&](Vec3 p) { return length(p - from); });
  };
  const Vec3 end = farthestFrom(points.front()), start = farthestFrom(end);
  const double size = length(end - start);
  if (size == 0) return std::nullopt;
  const DetectorLine line{start, (end - start) * (1 / size)};
  const auto isOnLine = [&](Vec3 p) { return length(cross(p - start, line.direction)) <= tolerance * size; };
  return std::ranges::all_of(points, isOnLine) ? std::optional(line) : std::nullopt;
}

FieldOfView usualFieldOfView(const Acquisition& acquisition, double traceSeconds) {
  const Points& points = acquisition.detectorsMillimetres;
  FieldOfView field = boundsOf(points);
  const Vec3 spread = field.highMillimetres - field.lowMillimetres;
  const double size = length(spread), heardMillimetres = 1.5e6 * traceSeconds;
  const bool isLine = size == 0 || lineOf(acquisition);
  const std::optional<Vec3> centre = isLine ? std::nullopt : centreOfCurvature(points, size);
  const auto isFlat = [&](int axis) { return spread[axis] <= tolerance * size; };

  if (centre) {
    // A third of the radius each way, like the 25 mm that are usual within 40.
    const double reach = 0.31 * length(points.front() - *centre);
    for (int axis = 0; axis < 3; ++axis) {
      field.lowMillimetres[axis] = (*centre)[axis] - (isFlat(axis) ? 0 : reach);
      field.highMillimetres[axis] = (*centre)[axis] + (isFlat(axis) ? 0 : reach);
    }
  } else if (const int depth = depthAxisOf(spread); isFlat(depth)) {
    field.highMillimetres[depth] += size > 0 ? std::min(size, heardMillimetres) : heardMillimetres;
  }

  FieldOfView result = acquisition.fieldOfView.value_or(field);
  const Vec3 extent = result.highMillimetres - result.lowMillimetres;
  if (length(extent) == 0) result = field;
  // A file's thickness across a ring or a line is that of its beam, and not something to reconstruct.
  for (int axis = 0; axis < 3; ++axis) {
    const double thickness = result.highMillimetres[axis] - result.lowMillimetres[axis];
    const bool unresolved = field.highMillimetres[axis] - field.lowMillimetres[axis] <= tolerance * size;
    if (!unresolved || thickness > 0.25 * length(result.highMillimetres - result.lowMillimetres)) continue;
    result.lowMillimetres[axis] = result.highMillimetres[axis] = result.lowMillimetres[axis] + thickness / 2;
  }
  return result;
}

}  // namespace diptych
