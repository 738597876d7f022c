#pragma once

#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// A Gaussian blur that leaves alpha alone. Along an axis where it is wide, it is taken exactly at every few cells and
/// interpolated between them, to within 1e-4 of the values' range, so that its cost does not grow with its width.
PassPtr gaussian(Key key, const PassPtr& source, Vec3 sigmaCells);

}  // namespace diptych::detail
