#include "core/run/search_guess.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/engine/engine.h"
#include "core/engine/engine_state.h"
#include "core/run/plan.h"
#include "core/steps/step_type.h"

namespace diptych {
namespace {

struct Search {
  std::size_t step;
  std::string parameter;
  Key made;       ///< Of this very search.
  Key lastFound;  ///< Of any for this parameter and input.
};

std::vector<Search> searchesIn(const Inputs& inputs, const Recipe& recipe) {
  std::vector<Search> searches;
  for (std::size_t index = 0; index < recipe.steps.size(); ++index) {
    const Step& step = recipe.steps[index];
    if (!step.enabled) continue;
    for (const Parameter& parameter : findStepType(step.op).parameters) {
      const auto value = step.values.find(parameter.name);
      if (parameter.role != Role::searchable || value == step.values.end()) continue;
      if (std::ranges::count(parameter.choices, value->second) == 0) continue;
      Recipe upToHere = recipe;
      upToHere.steps.resize(index + 1);
      const Plan plan = sketchPlan(inputs, upToHere);
      searches.push_back({index, parameter.name, plan.image->key.with("searched", parameter.name),
                          plan.input->key.with("last found", step.op, parameter.name)});
    }
  }
  return searches;
}

}  // namespace

std::optional<Recipe> withSearchesGuessed(Engine& engine, const Inputs& inputs, const Recipe& recipe) {
  Memo& memo = engine.state().memo;
  Recipe guess = recipe;

  for (const Search& search : searchesIn(inputs, recipe)) {
    if (memo.find<bool>(search.made)) continue;
    auto& values = guess.steps[search.step].values;
    values.erase(search.parameter);
    if (const auto found = memo.find<double>(search.lastFound)) values[search.parameter] = toText(*found);
  }
  return guess != recipe ? std::optional(guess) : std::nullopt;
}

void noteSearches(Engine& engine, const Inputs& inputs, const Recipe& recipe,
                  const std::vector<StepOutcome>& outcomes) {
  Memo& memo = engine.state().memo;
  for (const Search& search : searchesIn(inputs, recipe)) {
    if (!outcomes[search.step].needed) continue;
    memo.obtain(search.made, [&] {
      for (const Finding& finding : outcomes[search.step].findings) {
        if (finding.parameter == search.parameter)
          memo.keep(search.lastFound, std::make_shared<double>(finding.value), sizeof(double));
      }
      return true;
    });
  }
}

}  // namespace diptych
