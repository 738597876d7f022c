#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/recipe/recipe.h"

namespace diptych::detail {

/// Gives the step at `index` the layers that it cannot do without, and its formula a file to work on. Those that
/// nothing reads yet come first, since they were most likely made for it.
void chooseStartingLayers(const Inputs& inputs, Recipe& recipe, std::size_t index);

/// Sets a parameter of the step at `index` to some layers. If that clashes with another of its values, as a grid to
/// resample onto does with a spacing, that value goes.
void setLayers(const Inputs& inputs, Recipe& recipe, std::size_t index, const std::string& parameter,
               const std::vector<std::string>& layers);

}  // namespace diptych::detail
