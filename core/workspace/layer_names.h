#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/recipe/parameter.h"
#include "core/workspace/workspace.h"

// The names that a piece of work gives its layers. All of it holds for a recipe that is still wrong, too.
namespace diptych::detail {

/// True if the parameter's value holds names of layers.
bool readsLayers(const Parameter& parameter);

/// Every name that a step starts from or has in a parameter or a formula, once, whether or not such a layer exists.
std::vector<std::string> namesReadBy(const Recipe& recipe);

/// Those of the files that the recipe reads.
LayerFiles filesReadBy(const Recipe& recipe, LayerFiles files);

/// Why a further layer cannot have this name, or nothing if it can.
std::string whyNotFree(const std::string& name, const Recipe& recipe, const LayerFiles& files);

/// A free name that is close to some words, such as a file's name or a step's.
std::string freeName(const std::string& words, const Recipe& recipe, const LayerFiles& files);

/// For a file that is being added: a name that the recipe reads and nothing has, or else one made from the file's.
std::string nameForFile(const std::string& path, const Recipe& recipe, const LayerFiles& files);

/// Makes whatever reads `name` read `other`.
void redirect(Recipe& recipe, const std::string& name, const std::string& other);

/// Follows a layer through the files, steps, formulas, looks and the view. The new name must be free.
void renameLayer(Workspace& workspace, const std::string& name, const std::string& newName);

}  // namespace diptych::detail
