#pragma once

#include <filesystem>
#include <string>

#include "core/recipe/recipe.h"

namespace diptych {

constexpr int recipeFormat = 1;

/// Reads and validates a recipe. Throws a usage error.
Recipe recipeFromJson(const std::string& json);
/// The same, but values that are wrong are kept, for the user to mend.
Recipe draftFromJson(const std::string& json);
std::string toJson(const Recipe& recipe);

/// As `recipeFromJson`, with errors that name the file.
Recipe loadRecipe(const std::filesystem::path& path);

}  // namespace diptych
