#pragma once

#include <span>

#include "core/data/warnings.h"
#include "core/recipe/recipe.h"

namespace diptych::detail {

/// An input's warnings, less those whose advice to give steps a parameter the recipes have followed.
Warnings unansweredBy(std::span<const Recipe> recipes, const Warnings& warnings);

}  // namespace diptych::detail
