#pragma once

#include "core/recipe/recipe.h"

namespace diptych {

/// Throws a usage error for an unknown step or parameter, or a value that no input could make right.
void validate(const Recipe& recipe);
/// The same, whatever the values are.
void validateNames(const Recipe& recipe);

}  // namespace diptych
