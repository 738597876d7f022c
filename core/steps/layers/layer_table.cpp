#include "core/steps/layers/layer_table.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/steps/layers/names.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

namespace {

Error unknownLayer(const std::string& name, const std::vector<std::string>& names) {
  if (!whyNoLayerName(name).empty()) {
    return usageError(
        "'" + name + "' is no name of a layer.",
        {"If it is a file, open it with --with NAME=" + name + ", and give that NAME here.", Remedy::Setting::layers});
  }
  return usageError(
      "there is no layer '" + name + "' before this step, only " + join(names, ", ") + "." + suggestion(name, names),
      {"Open one with --with " + name + "=FILE, or put as=" + name + " on an earlier step.", Remedy::Setting::layers});
}

Error takenName(const std::string& name) {
  return usageError("there is a layer '" + name + "' already.", {"Give each its own name."});
}

}  // namespace

void LayerTable::add(const std::string& name, Branch branch, std::optional<std::size_t> step) {
  if (std::ranges::count(entries_, name, &Entry::name) > 0) throw takenName(name);
  entries_.push_back({name, std::move(branch), step});
}

Branch LayerTable::find(const std::string& name, const Branch& current) const {
  if (const PassPtr moved = name == labelsLayer ? current.chain.labels() : nullptr) {
    return {current.chain.startedFrom(moved), current.placing};
  }
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  if (found != entries_.end()) return found->branch;
  if (name == labelsLayer) {
    throw usageError("there are no labels.", {"Give them with --labels FILE.", Remedy::Setting::labels});
  }
  throw unknownLayer(name, names());
}

std::vector<std::string> LayerTable::names() const {
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  return names;
}

void requireLayers(const Recipe& recipe, std::vector<std::string> names) {
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    const Step& step = recipe.steps[index];
    std::vector<std::string> used = step.enabled ? layersUsedBy(step) : std::vector<std::string>{};
    if (!step.from.empty()) used.push_back(step.from);
    for (const std::string& name : used) {
      if (std::ranges::count(names, name) == 0) throw unknownLayer(name, names).within(stepId(recipe, index));
    }
    if (std::ranges::count(names, step.as) > 0) throw takenName(step.as).within(stepId(recipe, index));
    if (!step.as.empty()) names.push_back(step.as);
  }
}

}  // namespace diptych::detail
