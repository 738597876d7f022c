#pragma once

#include <vector>

#include "core/view/frame.h"

namespace diptych {

class Document;
class Jobs;
class TileList;

/// What a thumbnail takes over from the view: the chosen contrast and colours, the channel and the moment.
FrameRequest chosenLook(const Document& document);

/// Gives each tile, in the background, the thumbnail of its recipe. One whose recipe fails says why.
void fillTiles(Jobs& jobs, TileList* tiles, const Document& document, const std::vector<Recipe>& recipes);

}  // namespace diptych
