#pragma once

#include <optional>
#include <vector>

#include "core/data/grid.h"

// Positions from one CRS to another, by PROJ. All of this throws a usage error if PROJ knows no way between the two.
namespace diptych::detail {

/// True if both are known, and a position means something else in each.
bool needsReprojecting(const Crs& a, const Crs& b);

/// NaN where a position has no counterpart. Thread-safe.
std::vector<Vec3> transformed(std::vector<Vec3> positions, const Crs& from, const Crs& to);

/// Where some indices of a grid lie in another CRS. NaN also where the way back leads elsewhere, as it does from beyond
/// the edge of a map of the world.
std::vector<Vec3> placesOf(const Grid& grid, std::vector<Vec3> indices, const Crs& crs);

/// In a geographic CRS, the same meridian within half a turn of `near`. In any other, `x` itself.
double nearestTurn(double x, double near, const Crs& crs);

/// A box of world coordinates. Longitudes may continue past 180 degrees.
struct Extent {
  Vec3 low{INFINITY, INFINITY, 0}, high{-INFINITY, -INFINITY, 0};

  void add(Vec3 position);
  bool empty() const { return !(low.x <= high.x); }
  bool meets(const Extent& other) const;
};

struct ProjectedExtent : Extent {
  bool partial = false;  ///< Some of the grid has no place in the CRS.
};

/// Around all the cells of a grid, in its own CRS or in another.
ProjectedExtent extentIn(const Grid& grid, const Crs& crs);

}  // namespace diptych::detail
