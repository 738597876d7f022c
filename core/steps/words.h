#pragma once

#include <string>
#include <vector>

#include "core/recipe/recipe.h"

// A recipe's steps as command-line words. Every failure is a usage error.
namespace diptych {

/// Sets a parameter, the id, `as`, `from`, or whether the step is enabled. A keyword may be in any letter case.
void setValue(Step& step, const std::string& name, const std::string& value);

/// Reads words such as {"blur", "sigma=2", "slope"}, and validates them.
std::vector<Step> parseSteps(const std::vector<std::string>& words);

/// From words with one space between them, such as "blur sigma=2 slope".
Recipe recipeOf(const std::string& words, const Sampling& sampling = {}, std::uint64_t seed = 0);

/// The words for the steps that matter, unquoted. With the same seed they give the same draws.
std::vector<std::string> toWords(const Recipe& recipe);

/// Applies "STEP.KEY=VALUE", where STEP is a step's id.
void applySetting(Recipe& recipe, const std::string& setting);

}  // namespace diptych
