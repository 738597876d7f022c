#pragma once

#include <optional>

#include "core/run/plan.h"

namespace diptych::detail {

using Rows = std::vector<std::vector<double>>;

/// The boxes and points of one image. Positions are in cells, in x, y, z order, and cell i reaches from i to i + 1.
/// A row has a point, or a box's low and high corner; further numbers, such as a class, are carried along.
struct Annotations {
  std::optional<Rows> boxes, points;
  bool areRelative = false;                      ///< Positions are shares of the image's size.
  std::optional<std::array<double, 2>> drawnOn;  ///< The image's size, if the annotations state it.
};

/// In the cells of a plan's result. A box is clipped to it, and dropped if less than a share of it is left. A point
/// stays, though it may lie outside; it is NaN if a fold leaves its place in doubt. Throws a usage error.
Annotations moved(Engine& engine, const Plan& plan, const Annotations& annotations, double leastVisible,
                  const Job& job);

}  // namespace diptych::detail
