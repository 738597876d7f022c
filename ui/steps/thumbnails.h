#pragma once

#include <vector>

#include "core/data/dataset.h"
#include "core/recipe/recipe.h"

namespace diptych {

class Jobs;
class TileList;

/// Gives each tile, in the background, the thumbnail of its recipe. One whose recipe fails says why.
void fillTiles(Jobs& jobs, TileList* tiles, const Inputs& inputs, const std::vector<Recipe>& recipes);

}  // namespace diptych
