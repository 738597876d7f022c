#pragma once

#include <optional>

#include "core/recipe/recipe.h"

// What some steps can tell beside their result, by being run with other values.
namespace diptych::detail {

/// A step that gives a layer for views to show, under the name in its `as`; such as what a model leaves unexplained.
std::optional<Step> byProductOf(const Recipe& recipe, std::size_t index);
bool hasByProduct(const Recipe& recipe, const std::string& name);

/// If a recipe's result is a ratio, such as sO2: the recipe for its divisor.
std::optional<Recipe> divisorOf(Recipe recipe);

}  // namespace diptych::detail
