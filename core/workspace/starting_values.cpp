#include "core/workspace/starting_values.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/run/outline.h"
#include "core/steps/step_type.h"
#include "core/view/sides.h"
#include "core/workspace/layer_names.h"

namespace diptych::detail {
namespace {

bool works(const Inputs& inputs, const Recipe& recipe, std::size_t index) {
  return outline(inputs, upTo(recipe, index)).steps[index].error.empty();
}

/// The likeliest first, and the step's own input last.
std::vector<std::string> candidates(const Inputs& inputs, const Recipe& recipe, std::size_t index) {
  std::vector<std::string> names;
  for (std::size_t step = index; step-- > 0;) {
    if (!recipe.steps[step].as.empty()) names.push_back(recipe.steps[step].as);
  }
  // Whoever has added a file of labels or polygons means to cut with it.
  for (const auto& [name, layer] : inputs.layers)
    names.insert(layer.description.kind == Kind::labels ? names.begin() : names.end(), name);
  const std::vector<std::string> read = namesReadBy(recipe);
  std::ranges::stable_partition(names, [&](const std::string& name) { return std::ranges::count(read, name) == 0; });
  if (inputs.labels) names.emplace_back(labelsLayer);
  names.emplace_back(inputLayer);

  const std::string& from = recipe.steps[index].from;
  const std::string own = !from.empty() ? from : index == 0 ? inputLayer : recipe.steps[index - 1].as;
  std::ranges::stable_partition(names, [&](const std::string& name) { return name != own; });
  return names;
}

/// Keeps the first of the values with which the step works.
bool tryValues(const Inputs& inputs, Recipe& recipe, std::size_t index, const std::string& parameter,
               const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    Recipe tried = recipe;
    tried.steps[index].values[parameter] = value;
    if (!works(inputs, tried, index)) continue;
    recipe = std::move(tried);
    return true;
  }
  return false;
}

/// The change from each file that nothing reads yet, and that measures what the step's input does.
std::vector<std::string> differences(const Inputs& inputs, const Recipe& recipe, std::size_t index) {
  const Description input = outline(inputs, upTo(recipe, index)).steps[index].input;
  const std::vector<std::string> read = namesReadBy(recipe);
  std::vector<std::string> formulas;
  for (const auto& [name, layer] : inputs.layers) {
    const bool fits = layer.description.kind == input.kind && measureAlike(layer.description, input);
    if (fits && std::ranges::count(read, name) == 0) formulas.push_back("v - " + name);
  }
  return formulas;
}

}  // namespace

void chooseStartingLayers(const Inputs& inputs, Recipe& recipe, std::size_t index) {
  for (const Parameter& parameter : findStepType(recipe.steps[index].op).parameters) {
    if (parameter.type == ParameterType::formula) {
      tryValues(inputs, recipe, index, parameter.name, differences(inputs, recipe, index));
    } else if (readsLayers(parameter) && !recipe.steps[index].values.contains(parameter.name) &&
               !works(inputs, recipe, index)) {
      tryValues(inputs, recipe, index, parameter.name, candidates(inputs, recipe, index));
    }
  }
}

void setLayers(const Inputs& inputs, Recipe& recipe, std::size_t index, const std::string& parameter,
               const std::vector<std::string>& layers) {
  const bool worked = works(inputs, recipe, index);
  std::map<std::string, std::string>& values = recipe.steps[index].values;
  values[parameter] = join(layers, ",");
  if (layers.empty()) values.erase(parameter);
  if (layers.empty() || !worked || works(inputs, recipe, index)) return;
  for (const auto& [name, value] : values) {
    Recipe tried = recipe;
    tried.steps[index].values.erase(name);
    if (name == parameter || !works(inputs, tried, index)) continue;
    recipe = std::move(tried);
    return;
  }
}

}  // namespace diptych::detail
