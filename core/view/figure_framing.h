#pragma once

#include "core/io/crs.h"
#include "core/view/frame.h"

// What a figure's pictures look at, and how they lie on the globe.
namespace diptych::detail {

/// The part of a camera's view in which there is any of the grids. Nothing if it sees none.
std::optional<Camera> croppedTo(const Camera& camera, const std::vector<Grid>& grids);

/// The part of a slice's view in which its sides' pictures are not transparent. Nothing if that is nearly all, or none.
std::optional<Camera> croppedToPictures(const Frame& frame, std::size_t slice);

/// Traces the contours of a frame's slice anew, so that they depend on its size on paper and not on its pixels.
void traceForPrint(Engine& engine, const Inputs& inputs, Frame& frame, std::size_t slice, double widthMillimetres,
                   const Job& job = {});

/// Clockwise from the top of a map to true north, at a place. 0 if the CRS does not say.
double degreesToNorth(const Grid& map, Vec3 world);
/// The same, with a locator that has been made for the map's CRS.
double degreesToNorth(const GlobeLocator& globe, const Grid& map, Vec3 world);

}  // namespace diptych::detail
