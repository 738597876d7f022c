#pragma once

#include <memory>

#include "core/data/region.h"
#include "core/io/maps/crs_transform.h"

namespace diptych::detail {

/// Where the cells of a map lie among those of a source in another CRS. PROJ places the nodes of a lattice that is so
/// fine that linear interpolation between them is right within 0.01 cell. Thread-safe.
class GridMapping {
 public:
  GridMapping(Grid output, Grid source);

  /// Cells from one node to the next. It is 1 where the map holds a pole, a seam or the edge of the world.
  std::int64_t step() const { return step_; }
  /// The mapping near the middle of the output.
  const Affine& tangent() const { return tangent_; }
  /// How many of the source's cells one cell spans along each of the source's axes, where that is least.
  Vec3 leastSpan() const { return leastSpan_.value_or(Vec3{}); }
  /// False if no cell lies in the source.
  bool meetsSource() const { return meetsSource_; }

  /// The source's indices at some nodes, row by row. One that has none gets some outside the source.
  std::vector<Vec3> atNodes(const Region& nodes) const;
  /// The same at some cells.
  std::vector<Vec3> atCells(const Region& cells) const;
  /// A safe bound on where the cells within a box lie, in the source's indices mapped by `then`.
  Extent reach(const Extent& cells, const Affine& then) const;

 private:
  /// One of the few parts into which the output is divided to see how it bends.
  struct Facet {
    std::array<Vec3, 4> corners;
    double bulge = 0;  ///< How far its sides and its middle are from where the corners put them, in the source's cells.
    bool smooth = false;
  };

  std::vector<Vec3> inSource(std::vector<Vec3> indices) const;
  void findFacets();

  Grid output_, source_;
  Vec3 facetSize_;
  std::vector<Facet> facets_;
  std::int64_t step_ = 1;
  Affine tangent_;
  std::optional<Vec3> leastSpan_;
  bool meetsSource_ = false;
};

/// Recent ones are kept.
std::shared_ptr<const GridMapping> mappingBetween(const Grid& output, const Grid& source);

}  // namespace diptych::detail
