#pragma once

#include "ui/steps/role_controls.h"

namespace diptych {

/// The parameters that can be searched for and may be percentiles, and so are values of the step's input. The search's
/// finding is then that input's histogram.
std::vector<Parameter> limitsAmong(std::vector<Parameter> parameters);

/// That histogram with two limits to drag, and a button that reports what the search finds and takes it.
RoleControl makeLimitsControl(Workbench& workbench, std::size_t index, const Parameter& low, const Parameter& high);

}  // namespace diptych
