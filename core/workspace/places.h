#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/run/outline.h"

namespace diptych::detail {

/// A place on the map that a step takes.
struct Place {
  std::size_t step;
  std::string parameter;
  std::optional<Vec3> world;  ///< Nothing while it is not set.
};

/// Of the steps up to `lastStep` that are switched on and work in the world of `shown`, in their order.
std::vector<Place> placesOf(const Recipe& recipe, const Outline& outline, std::size_t lastStep, const Grid& shown);

/// Keeps it within the step's raster.
void movePlace(Recipe& recipe, const Outline& outline, const Place& place, Vec3 world);

}  // namespace diptych::detail
