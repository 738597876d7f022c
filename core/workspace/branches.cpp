#include "core/workspace/branches.h"

#include <algorithm>

#include "core/workspace/layer_names.h"

namespace diptych::detail {

std::vector<LayerChoice> choicesBefore(const Inputs& inputs, const Recipe& recipe, std::size_t index) {
  std::vector<LayerChoice> choices{{inputLayer}};
  if (inputs.labels) choices.push_back({labelsLayer});
  for (const auto& [name, layer] : inputs.layers) choices.push_back({name});
  for (std::size_t step = 0; step < index; ++step) choices.push_back({recipe.steps[step].as, step});
  return choices;
}

std::string ensureName(Recipe& recipe, const LayerChoice& choice, const LayerFiles& files) {
  if (!choice.step) return choice.name;
  Step& step = recipe.steps[*choice.step];
  if (step.as.empty()) step.as = freeName(step.op, recipe, files);
  return step.as;
}

void addBranch(Recipe& recipe, const LayerChoice& from, const std::vector<Step>& steps, const LayerFiles& files) {
  const std::size_t first = recipe.steps.size();
  std::ranges::copy(steps, std::back_inserter(recipe.steps));
  const bool goesOn = from.step ? *from.step + 1 == first : first == 0 && from.name == inputLayer;
  if (goesOn) return;
  recipe.steps[first].from = ensureName(recipe, from, files);
  if (first > 0) ensureName(recipe, {.step = first - 1}, files);
}

void removeStep(Recipe& recipe, std::size_t index) {
  std::vector<Step>& steps = recipe.steps;
  const Step removed = steps[index];
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
  if (index < steps.size() && steps[index].from.empty()) steps[index].from = removed.from;
  if (std::ranges::count(namesReadBy(recipe), removed.as) == 0) return;

  if (!removed.from.empty() || index == 0) {
    return redirect(recipe, removed.as, removed.from.empty() ? inputLayer : removed.from);
  }
  std::string& above = steps[index - 1].as;
  if (above.empty()) above = removed.as;
  redirect(recipe, removed.as, above);
}

}  // namespace diptych::detail
