#pragma once

#include "core/io/terrain/tile_set.h"

// Whether tiles belong together. Each check throws an error that names the tile which does not.
namespace diptych::detail {

/// Gives them all the user's CRS, if there is one. Otherwise only a tile that can be reprojected keeps its own.
void requireOneCrs(std::vector<Tile>& tiles, const std::string& usersCrs, Warnings& warnings);

/// A tile that leaves nothing of another to be seen is no neighbour, but its errors, its slopes or another survey.
void requireNoneHidden(const TileSet& set);

void requireOneQuantity(const std::vector<Tile>& tiles);

}  // namespace diptych::detail
