#include "core/io/maps/polygons.h"

#include <algorithm>
#include <mutex>

#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// A straight side bends in another CRS, and is followed in pieces of about this many cells.
constexpr double pieceCells = 2;

/// What must be added to an x to meet the same meridian again.
std::vector<double> turnsOf(const Crs& crs) {
  return crs.geographic ? std::vector{0., -360 / crs.unit, 360 / crs.unit} : std::vector{0.};
}

Extent shifted(const Extent& extent, double east) {
  return {extent.low + Vec3{east, 0, 0}, extent.high + Vec3{east, 0, 0}};
}

/// Sutherland and Hodgman's way. What lies far from a map may have no place in its CRS.
Ring clipped(Ring ring, const Extent& box) {
  for (const int axis : {xAxis, yAxis}) {
    for (const auto& [edge, inward] : {std::pair{box.low[axis], 1}, {box.high[axis], -1}}) {
      Ring kept;
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3 from = ring[i], to = ring[(i + 1) % ring.size()];
        const double here = (from[axis] - edge) * inward, next = (to[axis] - edge) * inward;
        if (here >= 0) kept.push_back(from);
        if ((here >= 0) != (next >= 0)) kept.push_back(from + (to - from) * (here / (here - next)));
      }
      ring = std::move(kept);
    }
  }
  return ring;
}

Ring inPieces(const Ring& ring, double longest) {
  Ring pieces;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    // Two polygons that share a side cut it at the same points, and so leave no cell between them.
    const Vec3 from = ring[i], to = ring[(i + 1) % ring.size()];
    const std::int64_t count = std::llround(length(to - from) / longest) + 1;
    pieces.push_back(from);
    for (std::int64_t k = 1; k < count; ++k)
      pieces.push_back(from * (1. * (count - k) / count) + to * (1. * k / count));
  }
  return pieces;
}

/// The part of a polygon within a box, in a grid's CRS.
Polygon projected(const Polygon& polygon, const Crs& crs, const Extent& box, const Grid& grid) {
  const double piece = pieceCells * length(box.high - box.low) / std::hypot(grid.size[0], grid.size[1]);
  Polygon result{.label = polygon.label};
  double last = grid.indexToWorld(grid.centreIndex()).x;
  for (const Ring& ring : polygon.rings) {
    Ring& moved = result.rings.emplace_back(transformed(inPieces(clipped(ring, box), piece), crs, grid.crs));
    for (Vec3& point : moved) last = point.x = nearestTurn(point.x, last, grid.crs);
    const bool closes = moved.empty() || nearestTurn(moved.front().x, last, grid.crs) == moved.front().x;
    if (!closes || std::ranges::any_of(moved, [](Vec3 point) { return std::isnan(point.x); }))
      throw usageError("a polygon holds a pole or reaches beyond " + grid.crs.name + ", and cannot be drawn in it.");
  }
  return result;
}

/// Those near a grid, in its indices.
std::vector<Polygon> inCells(const std::vector<Polygon>& polygons, const Crs& crs, const Grid& grid) {
  Extent box = extentIn(grid, crs);
  const Vec3 margin = (box.high - box.low) * 0.02;
  box = {box.low - margin, box.high + margin};
  const Affine toIndex = grid.indexToWorld.inverse();
  std::vector<Polygon> placed;
  const auto place = [&](Polygon polygon, double east) {
    polygon.extent = {};
    for (Ring& ring : polygon.rings) {
      for (Vec3& point : ring) polygon.extent.add(point = toIndex(point + Vec3{east, 0, 0}));
    }
    if (polygon.extent.meets({{}, grid.centreIndex() * 2})) placed.push_back(std::move(polygon));
  };
  const bool projects = needsReprojecting(crs, grid.crs);
  for (const Polygon& polygon : polygons) {
    for (const double turn : turnsOf(crs)) {
      if (!polygon.extent.meets(shifted(box, -turn))) continue;
      if (!projects) {
        place(polygon, turn);
        continue;
      }
      const Polygon moved = projected(polygon, crs, shifted(box, -turn), grid);
      for (const double east : turnsOf(grid.crs)) place(moved, east);
    }
  }
  return placed;
}

/// For each row of a region that an edge crosses, the first cell beyond the crossing; in order. A centre on an edge
/// goes to the side that GDAL gives it.
std::vector<std::pair<std::int64_t, std::int64_t>> crossingsOf(const Polygon& polygon, const Region& region) {
  const auto held = [&](double index, int axis) {
    return static_cast<std::int64_t>(std::clamp<double>(index, region.begin[axis], region.end[axis]));
  };
  std::vector<std::pair<std::int64_t, std::int64_t>> crossings;
  for (const Ring& ring : polygon.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const auto [top, bottom] = std::ranges::minmax(ring[i], ring[i + 1 < ring.size() ? i + 1 : 0], {}, &Vec3::y);
      for (std::int64_t y = held(std::ceil(top.y), yAxis); y < held(std::ceil(bottom.y), yAxis); ++y) {
        const double x = top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
        crossings.emplace_back(y, held(std::floor(x) + 1, xAxis));
      }
    }
  }
  std::ranges::sort(crossings);
  return crossings;
}

class Rasteriser final : public Source {
 public:
  Rasteriser(Polygons polygons, Crs crs, const Description& description)
      : polygons_(std::move(polygons)),
        crs_(std::move(crs)),
        grid_(description.grid),
        type_(description.encoding.type) {}

  Access access() const override { return Access::random; }
  Index block() const override { return {512, 512, 1, 1, 1}; }

  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    const Extent cells{{1. * region.begin[xAxis], 1. * region.begin[yAxis], 0},
                       {region.end[xAxis] - 1., region.end[yAxis] - 1., 0}};
    withType(type_, [&]<class T>(T) {
      T* labels = reinterpret_cast<T*>(values);
      std::fill_n(labels, region.cells(), T{});
      for (const Polygon& polygon : placed()) {
        if (!polygon.extent.meets(cells)) continue;
        throwIfStopped(stop);
        const auto crossings = crossingsOf(polygon, region);
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
          const auto [y, x] = crossings[i];
          std::fill_n(labels + region.offsetOf({x, y, 0, 0, 0}), crossings[i + 1].second - x,
                      static_cast<T>(polygon.label));
        }
      }
    });
  }

 private:
  /// Not before the first reading, since a plan that is only sketched must cost nothing.
  const std::vector<Polygon>& placed() const {
    const std::scoped_lock lock(mutex_);
    if (!placed_) placed_ = inCells(*polygons_, crs_, grid_);
    return *placed_;
  }

  Polygons polygons_;
  Crs crs_;
  Grid grid_;
  ValueType type_;
  mutable std::mutex mutex_;
  mutable std::optional<std::vector<Polygon>> placed_;
};

}  // namespace

std::shared_ptr<const Source> rasterised(Polygons polygons, const Crs& crs, const Description& description) {
  return std::make_shared<Rasteriser>(std::move(polygons), crs, description);
}

bool reachesGrid(const std::vector<Polygon>& polygons, const Crs& crs, const Grid& grid) {
  const Extent box = extentIn(grid, crs);
  return std::ranges::any_of(turnsOf(crs), [&](double turn) {
    return std::ranges::any_of(polygons, [&](const Polygon& one) { return one.extent.meets(shifted(box, turn)); });
  });
}

}  // namespace diptych::detail
