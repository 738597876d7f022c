#pragma once

#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// What is done against aliasing where cells grow.
enum class Smoothing { gaussian, triangle, none };

struct Regridding {
  Affine toSource;  ///< From the new cells.
  Interpolation interpolation = Interpolation::linear;
  Smoothing smoothing = Smoothing::none;
  Border border = Border::constant;
  std::vector<float> fills;  ///< For each channel. Without them, nodata.
};

/// How many cells of the source a new cell spans, along each of the source's axes.
Vec3 spanInSource(const Affine& toSource);
/// True if the centre of some new cell lies in no cell of the source.
bool leavesSource(const Affine& toSource, const Grid& source, const Grid& output);

/// A source on another grid, as plain floats. Unlike a fused pass it mixes no fill into the cells at the source's edge,
/// as in ITK and GDAL.
PassPtr regridded(Key key, const PassPtr& source, const Description& output, const Regridding& regridding);

}  // namespace diptych::detail
