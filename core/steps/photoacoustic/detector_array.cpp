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

Vec3 meanOf(const Points& points) {
  Vec3 mean;
  for (const Vec3 point : points) mean = mean + point * (1. / points.size());
  return mean;
}

Vec3 spreadOf(const Points& points) {
  const FieldOfView bounds = boundsOf(points);
  return bounds.highMillimetres - bounds.lowMillimetres;
}

bool isFlatAlong(int axis, Vec3 spread) { return spread[axis] <= tolerance * length(spread); }

/// True for points in a plane that follow one curve. Those of a matrix would make a chain longer than their outline.
bool followCurve(const Points& points, Vec3 spread) {
  if (std::min({spread.x, spread.y, spread.z}) > tolerance * length(spread)) return false;
  const Vec3 some = points[points.size() / 2];
  double pitch = INFINITY;
  for (const Vec3 other : points) pitch = other == some ? pitch : std::min(pitch, length(other - some));
  return pitch * points.size() < 2 * (spread.x + spread.y + spread.z);
}

/// The centre of the circle or sphere that the points lie on, by least squares on |p|^2 = 2 p.c + constant.
std::optional<Vec3> centreOfCurvature(const Points& points) {
  const Vec3 mean = meanOf(points), spread = spreadOf(points);
  const double size = length(spread);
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
  // Some probes have a straight piece between two arcs.
  const double allowed = followCurve(points, spread) ? 2 : 1.1;
  if (length(farthest - centre) < allowed * length(nearest - centre)) return centre;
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

detail::Outlook detail::outlookOf(const Acquisition& acquisition) {
  const Points& points = acquisition.detectorsMillimetres;
  const Vec3 spread = spreadOf(points);
  const std::optional<Vec3> centre =
      length(spread) == 0 || lineOf(acquisition) ? std::nullopt : centreOfCurvature(points);
  if (!centre) {
    Outlook flat{.apex = meanOf(points)};
    flat.forward[depthAxisOf(spread)] = 1;
    return flat;
  }

  // The mean direction from the centre has a length of sin(a) / a for an arc of 2a, and of 1/2 for half a sphere.
  constexpr double of120Degrees = 0.83, of200Degrees = 0.56, ofDeepBowl = 0.3;
  Vec3 outward;
  for (const Vec3 point : points) outward = outward + normalised(point - *centre) * (1. / points.size());
  const bool isArc = std::min({spread.x, spread.y, spread.z}) <= tolerance * length(spread);
  const double narrowness = length(outward);
  if (narrowness < (isArc ? of200Degrees : ofDeepBowl)) return {Outlook::Shape::surrounding, *centre};
  outward = normalised(outward);
  const Vec3 middle = std::ranges::max(points, {}, [&](Vec3 point) { return dot(point, outward); });
  const Vec3 apex = *centre + outward * length(middle - *centre);
  // Positions alone cannot tell. But a convex probe has its face at the origin, and looks towards larger coordinates.
  const bool isConvex =
      narrowness > of120Degrees && length(apex) < length(*centre) && outward.x + outward.y + outward.z > 0;
  return {isConvex ? Outlook::Shape::convex : Outlook::Shape::concave, *centre, apex, outward * (isConvex ? 1 : -1)};
}

std::optional<int> detail::axisAcross(const Acquisition& acquisition) {
  const Vec3 spread = spreadOf(acquisition.detectorsMillimetres);
  const Outlook outlook = outlookOf(acquisition);
  for (const int axis : {2, 1, 0}) {
    if (isFlatAlong(axis, spread) && std::abs(outlook.forward[axis]) < 0.5) return axis;
  }
  return std::nullopt;
}

FieldOfView usualFieldOfView(const Acquisition& acquisition, double traceSeconds) {
  using Shape = detail::Outlook::Shape;
  const Points& points = acquisition.detectorsMillimetres;
  FieldOfView field = boundsOf(points);
  const Vec3 spread = spreadOf(points);
  const double size = length(spread), heardMillimetres = 1.5e6 * traceSeconds;
  const detail::Outlook outlook = detail::outlookOf(acquisition);
  const int depth = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return outlook.forward[axis]; });

  if (outlook.shape == Shape::concave || outlook.shape == Shape::surrounding) {
    // A third of the radius each way, like the 25 mm that are usual within 40.
    const double reach = 0.31 * length(points.front() - outlook.centre);
    for (int axis = 0; axis < 3; ++axis) {
      field.lowMillimetres[axis] = outlook.centre[axis] - (isFlatAlong(axis, spread) ? 0 : reach);
      field.highMillimetres[axis] = outlook.centre[axis] + (isFlatAlong(axis, spread) ? 0 : reach);
    }
  } else if (outlook.shape == Shape::convex || isFlatAlong(depth, spread)) {
    if (outlook.shape == Shape::convex) field.lowMillimetres[depth] = field.highMillimetres[depth];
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
