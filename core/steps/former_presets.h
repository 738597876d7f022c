#pragma once

#include <string>

#include "core/recipe/recipe.h"

namespace diptych::detail {

/// The steps that a preset had in release 0.1.0, with which batches were begun. For any other, its present ones.
Recipe formerPreset(const std::string& name);

}  // namespace diptych::detail
