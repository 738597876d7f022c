#pragma once

#include "app/arguments/command_line.h"
#include "core/run/export.h"

// The steps of a command line whose input has been taken from it.
namespace diptych {

/// One output for each `-o`, with the steps before it.
std::vector<Output> outputsFrom(const CommandLine& line);

/// All the steps as one recipe, for commands without `-o`.
Recipe recipeFrom(const CommandLine& line);

/// What the same words meant when the presets were as in release 0.1.0.
std::optional<Recipe> formerRecipeFrom(const CommandLine& line);

/// A recipe with the seed, the sampling and the settings that the options give.
Recipe adjusted(Recipe recipe, const CommandLine& line);

bool hasSteps(const CommandLine& line);

}  // namespace diptych
