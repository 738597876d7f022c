#pragma once

#include "core/view/frame.h"

// What the two sides of a comparison show, when either may be any layer.
namespace diptych::detail {

/// Null if the outline has no such layer.
const LayerOutline* findLayer(const Outline& outline, const std::string& name);

/// Of the layers, or where a name is empty of the input and the result. Throws a usage error for an unknown name.
BySide<Description> describeSides(const Inputs& inputs, const Outline& outline, const BySide<std::string>& layers);

/// True if a position means the same on both grids.
bool shareWorld(const Grid& a, const Grid& b);

/// False if one cannot be taken from the other: they are other quantities, or in other units.
bool measureAlike(const Description& a, const Description& b);

/// The key in `Looks` of a layer whose look is not linked to the other side's.
std::string ownSubject(const std::string& subject, const std::string& layer);

/// The steps up to this one, whose result is then the recipe's.
Recipe upTo(Recipe recipe, std::size_t lastStep);

}  // namespace diptych::detail
