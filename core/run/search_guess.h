#pragma once

#include "core/run/outline.h"

// A search, such as that for the sharpest image, can take seconds. A preview starts with a guess at its answer.
namespace diptych {

class Engine;

/// The recipe with each search that is still to be made replaced by what it last found for this input, or else by the
/// parameter's default. Nothing if there is no such search.
std::optional<Recipe> withSearchesGuessed(Engine& engine, const Inputs& inputs, const Recipe& recipe);

/// Takes note that the recipe's searches have been made.
void noteSearches(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<StepOutcome>& outcomes);

}  // namespace diptych
