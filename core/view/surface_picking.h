#pragma once

#include <functional>
#include <optional>

#include "core/view/solid.h"

namespace diptych::detail {

/// Of the points that its triangles have, by the world's x and y.
std::size_t pointNearest(const Surface& surface, Vec3 world);

/// The world's x and y of the nearest ground behind a pixel. `project` takes a point to its pixel, and its depth.
std::optional<Vec3> groundSeenAt(const Surface& surface, const std::function<Vec3(const float*)>& project, double x,
                                 double y);

}  // namespace diptych::detail
