#include "core/data/grid.h"

#include <algorithm>
#include <cmath>

#include "core/data/region.h"
#include "core/data/text.h"

namespace diptych {

Vec3 Grid::spacing() const {
  return {length(indexToWorld.axes[0]), length(indexToWorld.axes[1]), length(indexToWorld.axes[2])};
}

Vec3 Grid::centreIndex() const { return {(size[0] - 1) / 2.0, (size[1] - 1) / 2.0, (size[2] - 1) / 2.0}; }

Vec3 Grid::unitLengthAt(Vec3 index) const {
  if (space != Space::ground) return {1, 1, 1};
  if (!crs.geographic) return {crs.unit, crs.unit, 1};

  // The ellipsoid's radii of curvature. A row on a pole has no width, so stay just short of it.
  const double radiansPerUnit = crs.unit * radiansPerDegree;
  const double latitude = std::clamp(indexToWorld(index).y * crs.unit, -89.9999, 89.9999) * radiansPerDegree;
  const double eccentricitySquared = crs.flattening * (2 - crs.flattening);
  const double w = 1 - eccentricitySquared * std::sin(latitude) * std::sin(latitude);
  const double primeVertical = crs.semiMajorMetres / std::sqrt(w);
  const double meridian = primeVertical * (1 - eccentricitySquared) / w;
  return {primeVertical * std::cos(latitude) * radiansPerUnit, meridian * radiansPerUnit, 1};
}

Affine Grid::metricAt(Vec3 index) const {
  if (space == Space::pixels || space == Space::sinogram) return {};
  // A single slice that is not level is measured in its own plane.
  const bool tilted = indexToWorld.axes[0].z != 0 || indexToWorld.axes[1].z != 0;
  if (size[2] == 1 && tilted) return Affine::scaling(spacing());
  return Affine::scaling(unitLengthAt(index)) * Affine{.axes = indexToWorld.axes};
}

std::string Grid::lengthUnit() const {
  switch (space) {
    case Space::ground: return "m";
    case Space::patient:
    case Space::scanner: return "mm";
    default: return "px";
  }
}

Grid Grid::coarsened(const std::array<std::int64_t, 3>& factors) const {
  Grid coarse = *this;
  Affine coarseToFine;
  for (int axis = 0; axis < 3; ++axis) {
    coarse.size[axis] = divideUp(size[axis], factors[axis]);
    coarseToFine.axes[axis][axis] = factors[axis];
    coarseToFine.origin[axis] = (factors[axis] - 1) / 2.0;
  }
  coarse.indexToWorld = indexToWorld * coarseToFine;
  return coarse;
}

bool coincide(const Grid& a, const Grid& b) {
  if (a.size != b.size) return false;
  const Affine aToB = b.indexToWorld.inverse() * a.indexToWorld;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 index;
    for (int axis = 0; axis < 3; ++axis) index[axis] = (corner >> axis & 1) * (a.size[axis] - 1.0);
    if (!(length(aToB(index) - index) < 1e-3)) return false;
  }
  return true;
}

std::string toText(const Grid& grid) {
  const int dimensions = grid.size[2] > 1 ? 3 : 2;
  const auto list = [&](Vec3 v, const char* separator) {
    std::vector<std::string> parts(dimensions);
    for (int axis = 0; axis < dimensions; ++axis) parts[axis] = toText(v[axis], 9);
    return join(parts, separator);
  };
  const Vec3 spacing = grid.spacing();
  std::vector<std::string> axes(dimensions);
  for (int axis = 0; axis < dimensions; ++axis) {
    axes[axis] = "(" + list(grid.indexToWorld.axes[axis] * (1 / spacing[axis]) + Vec3{}, ", ") + ")";
  }
  return list(grid.centreIndex() * 2 + Vec3{1, 1, 1}, "x") + " cells of " + list(spacing, "x") + " from (" +
         list(grid.indexToWorld.origin, ", ") + ") along " + join(axes, " ");
}

}  // namespace diptych
