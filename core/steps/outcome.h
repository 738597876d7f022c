#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/data/description.h"
#include "core/data/warnings.h"

namespace diptych {

enum class Side { before, after };

/// Plain geometry that a step wants drawn over a view, in that side's world coordinates.
struct Overlay {
  enum class Shape {
    points,
    polyline,
    box,  ///< Four points: a corner and its neighbours along each of the three edges.
  };
  std::string label;
  Side side = Side::before;
  Shape shape = Shape::points;
  std::vector<Vec3> points;
};

/// A value that a step found by searching, with the scores of those that it tried.
struct Finding {
  std::string parameter;
  double value = 0;
  std::string unit;
  std::string scoreName;
  std::vector<double> tried, scores;
};

/// What became of one step of a recipe.
struct StepOutcome {
  Description input;     ///< What its parameters are fitted to.
  bool applied = false;  ///< False if it was switched off, not drawn, or wrong.
  std::string error;
  Warnings warnings;
  std::map<std::string, std::string> drawn;  ///< The values that its ranges took.
  std::vector<std::filesystem::path> files;  ///< That it reads.
  std::vector<Overlay> overlays;
  std::vector<Finding> findings;
  /// If set, gives what to draw when the cursor is at a world position of the result.
  std::function<std::vector<Overlay>(Vec3)> pointedAt;
  Message mistake;                   ///< The fields of `error`.
  bool needed = true;                ///< False on a branch that nothing uses, which is not computed.
  std::vector<std::string> remarks;  ///< What it measured on the way, for people.
};

}  // namespace diptych
