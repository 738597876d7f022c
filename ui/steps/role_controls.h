#pragma once

#include <functional>
#include <vector>

#include "core/recipe/parameter.h"

class QWidget;

namespace diptych {

struct Step;
struct StepOutcome;
struct Workbench;

/// A control that does better than a slider for parameters with some role.
struct RoleControl {
  QWidget* widget;
  std::function<void(const Step&, const StepOutcome&)> refresh;
};

/// A dial for a direction, a button for dragging a box, a search with its plot, and limits on a histogram: those that
/// the parameters of the step at `index` call for.
std::vector<RoleControl> makeRoleControls(Workbench& workbench, std::size_t index,
                                          const std::vector<Parameter>& parameters);

}  // namespace diptych
