#include "core/run/answered_warnings.h"

#include <algorithm>

#include "core/steps/step_type.h"

namespace diptych::detail {
namespace {

/// True if some terrain steps take the parameter, and all of those are given it.
bool isAlwaysGiven(const std::string& parameter, std::span<const Recipe> recipes) {
  bool taken = false;
  for (const Recipe& recipe : recipes) {
    for (const Step& step : recipe.steps) {
      const auto type = std::ranges::find(stepTypes(), step.op, &StepType::name);
      if (!step.enabled || type == stepTypes().end() || (type->family != "terrain" && type->family != "water") ||
          std::ranges::count(type->parameters, parameter, &Parameter::name) == 0)
        continue;
      if (!step.values.contains(parameter)) return false;
      taken = true;
    }
  }
  return taken;
}

}  // namespace

Warnings unansweredBy(std::span<const Recipe> recipes, const Warnings& warnings) {
  Warnings left;
  for (const Message& warning : warnings.messages()) {
    if (!isAlwaysGiven(warning.remedy.parameter, recipes)) left.add(warning);
  }
  return left;
}

}  // namespace diptych::detail
