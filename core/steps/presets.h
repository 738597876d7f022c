#pragma once

#include <string>
#include <vector>

#include "core/data/description.h"
#include "core/recipe/recipe.h"

namespace diptych {

struct Preset {
  std::string name;
  std::string help;
  Kind kind;
  Recipe recipe;
};

const std::vector<Preset>& presets();
/// Throws a usage error that suggests the nearest name.
const Preset& findPreset(const std::string& name);

/// What the window starts with when such data opens; it may have no steps.
Recipe startingRecipe(const Description& input);

}  // namespace diptych
