#pragma once

#include <vector>

#include "core/data/grid.h"

// How a map's coordinates relate to the ground.
namespace diptych::detail {

/// Turns a CRS's x and y into its east and north, which they are unless it counts westward or southward.
Affine compassAxesOf(const Crs& crs);

/// Maps from an offset in the CRS to metres towards true east and north: first at a raster's centre, then at those of
/// its corners that lie on the globe. Empty unless the CRS is projected and the centre has a north.
std::vector<Affine> trueMetricsOf(const Grid& grid);

}  // namespace diptych::detail
