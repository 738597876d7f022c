#pragma once

#include <string>
#include <vector>

#include "core/recipe/recipe.h"

// A recipe's steps as command-line words. Every failure is a usage error.
namespace diptych {

/// Reads words such as {"blur", "sigma=2", "slope"}, and validates them.
std::vector<Step> parseSteps(const std::vector<std::string>& words);

/// The words for the enabled steps, unquoted. With the same seed they give the same draws.
std::vector<std::string> toWords(const Recipe& recipe);

/// Applies "STEP.KEY=VALUE", where STEP is a step's id.
void applySetting(Recipe& recipe, const std::string& setting);

}  // namespace diptych
