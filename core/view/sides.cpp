#include "core/view/sides.h"

#include <algorithm>

#include "core/io/crs.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

const LayerOutline* findLayer(const Outline& outline, const std::string& name) {
  const auto found = std::ranges::find(outline.layers, name, &LayerOutline::name);
  return found == outline.layers.end() ? nullptr : &*found;
}

BySide<Description> describeSides(const Inputs& inputs, const Outline& outline, const BySide<std::string>& layers) {
  BySide<Description> data{inputs.image.description, outline.output};
  for (const Side side : bothSides) {
    if (layers[side].empty()) continue;
    const LayerOutline* layer = findLayer(outline, layers[side]);
    if (layer == nullptr) throw usageError("there is no layer '" + layers[side] + "' to show.");
    data[side] = layer->description;
  }
  return data;
}

bool shareWorld(const Grid& a, const Grid& b) {
  return a.space == b.space && (a.crs == b.crs || a.crs.wkt.empty() || b.crs.wkt.empty() || isSameCrs(a.crs, b.crs));
}

bool measureAlike(const Description& a, const Description& b) {
  const auto agree = [](const std::string& x, const std::string& y) { return x == y || x.empty() || y.empty(); };
  if (a.kind == Kind::elevation && b.kind == Kind::elevation && a.holdsHeights() != b.holdsHeights()) return false;
  return agree(a.quantity, b.quantity) && agree(a.unit, b.unit) && isColour(a) == isColour(b);
}

std::string ownSubject(const std::string& subject, const std::string& layer) { return subject + "@" + layer; }

Recipe upTo(Recipe recipe, std::size_t lastStep) {
  recipe.steps.resize(std::min(recipe.steps.size(), lastStep + 1));
  return recipe;
}

}  // namespace diptych::detail
