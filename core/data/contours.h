#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/geometry.h"

namespace diptych {

struct Pass;

namespace detail {

/// In the unit of the heights.
struct ContourLevels {
  double interval = 1, base = 0;
  int major = 0;  ///< Every so many from the base are major lines; with 0 none is.
  bool operator==(const ContourLevels&) const = default;
};

struct ContourLine {
  double height = 0;
  bool major = false;
  std::vector<Vec3> points;  ///< In the world.
};

/// Lines of equal height are traced where they are wanted: all of them for a file, and those in sight for a view.
struct Contours {
  ContourLevels levels;
  /// On the grid of the description that holds this. Null if the heights are that description's own values.
  std::shared_ptr<const Pass> heights;
  std::string unit;

  /// In a frame's legend: the lines in sight, and the patch that they were traced on.
  std::vector<ContourLine> lines;
  std::shared_ptr<const void> tracedOn;
  bool isThinned = false;  ///< The levels are only some of those asked for.
};

}  // namespace detail

}  // namespace diptych
