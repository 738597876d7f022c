#pragma once

#include <vector>

#include "core/view/camera.h"

namespace diptych {

struct Patch;

/// A straight piece of a line in the world.
struct Segment {
  Vec3 from, to;
};

/// Where the lines of a square grid, laid on the source through the world's origin and along the camera's axes, end
/// up in a slice of the result. `displacement` is source minus output position; `spacing` is in the camera's pixels.
std::vector<Segment> deformedGrid(const Patch& displacement, const Camera& camera, double spacing);

}  // namespace diptych
