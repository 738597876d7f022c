#pragma once

#include "core/data/dataset.h"
#include "core/io/maps/crs_transform.h"

// Polygons as labels, on whatever grid asks for them.
namespace diptych::detail {

using Ring = std::vector<Vec3>;

struct Polygon {
  std::vector<Ring> rings;  ///< Its outline, and its holes.
  std::int64_t label = 0;
  Extent extent;
};

/// Later ones lie over earlier ones.
using Polygons = std::shared_ptr<const std::vector<Polygon>>;

/// The labels of some polygons in a CRS, in the encoding and on the grid of a description. A cell has the label of the
/// last polygon that holds its centre, or 0. Reading throws a usage error if they cannot be drawn in the grid's CRS.
std::shared_ptr<const Source> rasterised(Polygons polygons, const Crs& crs, const Description& description);

/// True if the box around some polygon meets the box around a grid.
bool reachesGrid(const std::vector<Polygon>& polygons, const Crs& crs, const Grid& grid);

/// What a file of polygons opens as: its labels on a grid that serves until a step brings its own.
class PolygonSource final : public Source {
 public:
  PolygonSource(Polygons all, const Description& description)
      : polygons(std::move(all)), cells_(rasterised(polygons, description.grid.crs, description)) {}

  Access access() const override { return cells_->access(); }
  Index block() const override { return cells_->block(); }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    cells_->read(region, values, stop);
  }

  const Polygons polygons;

 private:
  std::shared_ptr<const Source> cells_;
};

}  // namespace diptych::detail
