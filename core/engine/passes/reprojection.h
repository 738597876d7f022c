#pragma once

#include "core/data/warnings.h"
#include "core/engine/passes/chain.h"

// Maps and polygons onto a grid in another CRS.
namespace diptych::detail {

/// A geometric step onto such a grid. It sees only the current grid's cells, and later steps only its own.
void reproject(Chain& chain, const Grid& output);

/// True for the polygons of a file, which no step has given a grid yet.
bool isPolygons(const Pass& pass);
/// Their labels on a grid, in whatever CRS.
PassPtr rasterisedOn(const Pass& polygons, const Grid& grid);

/// True if more than an affine map lies between a layer and a grid: it is polygons, or a map in another CRS.
bool needsProjecting(const Pass& layer, const Grid& target);
/// Such a layer on the grid, with nodata where a map does not reach. Throws a usage error if the two do not meet.
PassPtr projectedOnto(const std::string& name, const PassPtr& layer, const Grid& target, Interpolation interpolation,
                      Warnings& warnings);
/// Throws that error for a map, or for polygons.
void requireMeeting(const std::string& name, const Pass& layer, const Grid& target);

}  // namespace diptych::detail
