#include "core/io/maps/crs_transform.h"

#include <ogr_spatialref.h>

#include <algorithm>

#include "core/data/description_key.h"
#include "core/io/crs.h"
#include "core/io/maps/recent.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {
namespace {

using Transformation = std::unique_ptr<OGRCoordinateTransformation>;

Transformation newTransformation(const Crs& from, const Crs& to) {
  startGdal();
  OGRSpatialReference source(from.wkt.c_str());
  OGRSpatialReference target(to.wkt.c_str());
  for (OGRSpatialReference* reference : {&source, &target}) {
    reference->DemoteTo2D(nullptr);
    reference->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  }
  Transformation made(OGRCreateCoordinateTransformation(&source, &target));
  if (!made) throw usageError("no transformation leads from " + from.name + " to " + to.name + ".");
  made->SetEmitErrors(false);
  return made;
}

/// A transformation serves one thread at a time, and is dear to make.
class IdleTransformations {
 public:
  Transformation take(Key key) {
    const std::scoped_lock lock(mutex_);
    auto found = idle_.extract(key);
    return found ? std::move(found.mapped()) : nullptr;
  }

  void keep(Key key, Transformation transformation) {
    constexpr std::size_t mostKept = 128;
    const std::scoped_lock lock(mutex_);
    if (idle_.size() >= mostKept) idle_.clear();
    idle_.emplace(key, std::move(transformation));
  }

 private:
  std::mutex mutex_;
  std::multimap<Key, Transformation> idle_;
};

/// Closely along the outline, and sparsely within, where a map of the world may have its extremes.
std::vector<Vec3> indicesOver(const Grid& grid) {
  constexpr int along = 256, withinEvery = 8;
  constexpr double nearlyPole = 89.9999;
  const Affine toIndex = grid.indexToWorld.inverse();
  std::vector<Vec3> indices{grid.centreIndex()};
  for (int row = 0; row <= along; ++row) {
    for (int column = 0; column <= along; ++column) {
      const bool onOutline = row % along == 0 || column % along == 0;
      if (!onOutline && (row % withinEvery != 0 || column % withinEvery != 0)) continue;
      Vec3 world = grid.indexToWorld({1. * column * grid.size[0] / along - 0.5, 1. * row * grid.size[1] / along - 0.5});
      if (grid.crs.geographic) world.y = std::clamp(world.y, -nearlyPole / grid.crs.unit, nearlyPole / grid.crs.unit);
      indices.push_back(toIndex(world));
    }
  }
  return indices;
}

void addPolesWithin(const Grid& grid, const Crs& crs, Extent& extent) {
  for (const double latitude : {-90 / crs.unit, 90 / crs.unit}) {
    const Vec3 pole = grid.indexToWorld.inverse()(transformed({{0, latitude, 0}}, crs, grid.crs).front());
    if (!(pole.x > -0.5 && pole.x < grid.size[0] - 0.5 && pole.y > -0.5 && pole.y < grid.size[1] - 0.5)) continue;
    extent.add({0, latitude, 0});
    extent.high.x = 180 / crs.unit;
    extent.low.x = -extent.high.x;
  }
}

ProjectedExtent findExtent(const Grid& grid, const Crs& crs) {
  const std::vector<Vec3> indices = indicesOver(grid), places = placesOf(grid, indices, crs);
  ProjectedExtent extent;
  std::optional<double> first;
  for (std::size_t i = 0; i < places.size(); ++i) {
    Vec3 place = places[i];
    if (std::isnan(place.x)) {
      extent.partial = true;
      continue;
    }
    if (!first) first = place.x;
    const double near = grid.crs.geographic ? grid.indexToWorld(indices[i]).x * grid.crs.unit / crs.unit : *first;
    place.x = nearestTurn(place.x, near, crs);
    extent.add(place);
  }
  if (crs.geographic && !grid.crs.geographic) addPolesWithin(grid, crs, extent);
  return extent;
}

}  // namespace

bool needsReprojecting(const Crs& a, const Crs& b) { return !a.wkt.empty() && !b.wkt.empty() && !isSameCrs(a, b); }

std::vector<Vec3> transformed(std::vector<Vec3> positions, const Crs& from, const Crs& to) {
  // Never destroyed, since PROJ may be gone by then.
  static auto* const idle = new IdleTransformations;
  const Key key = Key{}.with(std::hash<std::string>{}(from.wkt), std::hash<std::string>{}(to.wkt));
  Transformation transformation = idle->take(key);
  if (!transformation) transformation = newTransformation(from, to);

  std::vector<double> x(positions.size()), y(positions.size());
  std::vector<int> found(positions.size());
  std::ranges::transform(positions, x.begin(), &Vec3::x);
  std::ranges::transform(positions, y.begin(), &Vec3::y);
  transformation->Transform(positions.size(), x.data(), y.data(), nullptr, found.data());
  idle->keep(key, std::move(transformation));
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = found[i] && std::isfinite(x[i] + y[i]) ? Vec3{x[i], y[i], 0} : Vec3{NAN, NAN, 0};
  return positions;
}

std::vector<Vec3> placesOf(const Grid& grid, std::vector<Vec3> indices, const Crs& crs) {
  for (Vec3& index : indices) index = grid.indexToWorld(index);
  const std::vector<Vec3>& own = indices;
  std::vector<Vec3> places = transformed(own, grid.crs, crs);
  const std::vector<Vec3> back = transformed(places, crs, grid.crs);
  // Generous, since two datums need not be joined by the same formula both ways.
  const double tolerance = 0.01 * length(grid.indexToWorld.direction({1. * grid.size[0], 1. * grid.size[1], 0})) +
                           100 / grid.unitLengthAt(grid.centreIndex()).y;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double miss = std::hypot(nearestTurn(back[i].x, own[i].x, grid.crs) - own[i].x, back[i].y - own[i].y);
    if (!(miss < tolerance)) places[i] = {NAN, NAN, 0};
  }
  return places;
}

double nearestTurn(double x, double near, const Crs& crs) {
  const double turn = 360 / crs.unit;
  return crs.geographic ? x - turn * std::round((x - near) / turn) : x;
}

void Extent::add(Vec3 position) {
  low = {std::min(low.x, position.x), std::min(low.y, position.y), 0};
  high = {std::max(high.x, position.x), std::max(high.y, position.y), 0};
}

bool Extent::meets(const Extent& other) const {
  return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
}

ProjectedExtent extentIn(const Grid& grid, const Crs& crs) {
  if (needsReprojecting(grid.crs, crs))
    return *recent(keyOf(grid).with(crs.wkt), [&] { return findExtent(grid, crs); });
  ProjectedExtent extent;
  for (const double x : {-0.5, grid.size[0] - 0.5}) {
    for (const double y : {-0.5, grid.size[1] - 0.5}) extent.add(grid.indexToWorld({x, y, 0}));
  }
  return extent;
}

}  // namespace diptych::detail
