#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/io/open.h"
#include "core/recipe/recipe.h"

// Edits of a recipe that keep its branches joined. `files` are its layers' files, also those that are missing.
namespace diptych::detail {

/// Something that a step can read: an input, or the result of an earlier step, which may have no name yet.
struct LayerChoice {
  std::string name;
  std::optional<std::size_t> step;
  bool operator==(const LayerChoice&) const = default;
};

/// For a step at `index`: the inputs, and then the steps above it.
std::vector<LayerChoice> choicesBefore(const Inputs& inputs, const Recipe& recipe, std::size_t index);

/// The choice's name. A step that has none is given one.
std::string ensureName(Recipe& recipe, const LayerChoice& choice, const LayerFiles& files);

/// Adds steps at the end that start from a layer. The result so far gets a name, so that it can be used again.
void addBranch(Recipe& recipe, const LayerChoice& from, const std::vector<Step>& steps, const LayerFiles& files);

/// Whatever read the step's result reads its input instead, as if it had been switched off.
void removeStep(Recipe& recipe, std::size_t index);

}  // namespace diptych::detail
