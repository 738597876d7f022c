#include "core/io/terrain/projection.h"

#include <ogr_spatialref.h>

#include <map>

#include "core/io/crs.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {
namespace {

Affine readCompassAxes(const std::string& wkt) {
  startGdal();
  OGRSpatialReference reference(wkt.c_str());
  if (!reference.IsProjected()) return {};
  reference.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  std::map<OGRAxisOrientation, Vec3> directions{
      {OAO_East, {1, 0, 0}}, {OAO_West, {-1, 0, 0}}, {OAO_North, {0, 1, 0}}, {OAO_South, {0, -1, 0}}};
  Affine compass;
  for (int axis = 0; axis < 2; ++axis) {
    OGRAxisOrientation orientation = OAO_Other;
    reference.GetAxis(nullptr, reference.GetDataAxisToSRSAxisMapping().at(axis) - 1, &orientation);
    compass.axes[axis] = directions[orientation];
  }
  // At a pole both axes point south, or both north.
  return compass.determinant() == 0 ? Affine{} : compass;
}

std::optional<Affine> trueMetricAt(const GlobeLocator& globe, const Crs& crs, Vec3 world) {
  constexpr double nearlyPole = 89.99;
  const auto here = globe.locate(world);
  if (!here || std::abs(here->latitude) > nearlyPole) return std::nullopt;
  Grid degrees{.space = Space::ground, .crs = crs};
  degrees.crs.geographic = true;
  degrees.crs.unit = 1;
  const Affine toMetres = Affine::scaling(degrees.unitLengthAt({0, here->latitude, 0}));
  Affine metric;
  for (int axis = 0; axis < 2; ++axis) {
    const auto next = globe.locate(world + metric.axes[axis]);
    if (!next) return std::nullopt;
    metric.axes[axis] =
        toMetres({std::remainder(next->longitude - here->longitude, 360), next->latitude - here->latitude, 0});
  }
  return std::isnormal(metric.determinant()) ? std::optional(metric) : std::nullopt;
}

std::vector<Affine> findTrueMetrics(const Grid& grid) {
  const GlobeLocator globe(grid.crs);
  const Vec3 centre = grid.centreIndex();
  std::vector<Affine> metrics;
  for (const Vec3 cell : {centre, Vec3{}, Vec3{2 * centre.x, 0, 0}, Vec3{0, 2 * centre.y, 0}, centre * 2}) {
    if (const auto metric = trueMetricAt(globe, grid.crs, grid.indexToWorld(cell))) metrics.push_back(*metric);
    if (metrics.empty()) break;
  }
  return metrics;
}

}  // namespace

// Both answers take milliseconds, and every move of a slider asks for the last one again.

Affine compassAxesOf(const Crs& crs) {
  if (crs.wkt.find(",west") == std::string::npos && crs.wkt.find(",south") == std::string::npos) return {};
  thread_local std::pair<std::string, Affine> last;
  if (last.first != crs.wkt) last = {crs.wkt, readCompassAxes(crs.wkt)};
  return last.second;
}

std::vector<Affine> trueMetricsOf(const Grid& grid) {
  if (grid.crs.geographic || grid.crs.wkt.empty()) return {};
  thread_local std::pair<Grid, std::vector<Affine>> last;
  if (last.first != grid) last = {grid, findTrueMetrics(grid)};
  return last.second;
}

}  // namespace diptych::detail
