#include "core/steps/validation.h"

#include "core/steps/layers/names.h"
#include "core/steps/step_type.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

constexpr std::size_t mostSteps = 256;

/// Throws for too many steps or an unknown name, and names the step in what `visit` throws.
void forEachValue(const Recipe& recipe, void (*visit)(const Parameter&, const std::string&)) {
  if (recipe.steps.size() > mostSteps) {
    throw usageError("a recipe has at most " + std::to_string(mostSteps) + " steps, not " +
                     std::to_string(recipe.steps.size()) + ".");
  }
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    const StepType& type = findStepType(recipe.steps[index].op);
    try {
      for (const auto& [name, value] : recipe.steps[index].values) visit(findParameter(type, name), value);
    } catch (const Error& error) {
      throw error.within(stepId(recipe, index));
    }
  }
}

}  // namespace

void validate(const Recipe& recipe) {
  forEachValue(recipe, [](const Parameter& parameter, const std::string& value) { validate(parameter, value); });
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    const std::string& name = recipe.steps[index].as;
    if (const std::string why = name.empty() ? "" : whyNoLayerName(name); !why.empty()) {
      throw usageError(why).within(stepId(recipe, index));
    }
  }
}

void validateNames(const Recipe& recipe) {
  forEachValue(recipe, [](const Parameter&, const std::string&) {});
}

}  // namespace diptych
