#include "core/workspace/folder/pairing.h"

#include <algorithm>

#include "core/io/storage/file.h"
#include "core/view/camera.h"
#include "core/view/sides.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

using Open = std::function<Inputs(const std::string& name, const std::string& labels, const OpenOptions&)>;

Message missing(const BatchItem& item, const std::string& what, const std::string& expected) {
  const std::filesystem::path path = expected;
  return {item.input, "has no " + what + " named '" + stemOf(path) + "' in '" + path.parent_path().string() + "'."};
}

/// Empty, with the reason in `search`, if there are none.
std::string findLabels(const BatchItem& item, const LabelSearch::Own& own, LabelSearch& search) {
  search.failure = {};
  if (!own.labels.empty()) return own.labels;
  if (!search.naming) {
    if (search.isWanted && item.labels.empty())
      search.failure = {item.input,
                        "has no labels. Those that were opened are not named after their file, so they stay with it."};
    return item.labels;
  }
  std::string partner = search.naming->partnerOf(item);
  if (inputExists(partner)) return partner;
  search.failure = missing(item, "labels", partner);
  return {};
}

OpenLayer layerFor(const BatchItem& item, const OpenLayer& pattern, const BatchItem& patternsItem, const Open& open) {
  const std::optional<Naming> naming = namingOf(pattern.file.name, patternsItem);
  if (!naming) return pattern;
  OpenLayer layer{{naming->partnerOf(item), pattern.file.options}};
  if (layer.file.name == pattern.file.name && pattern.data) return pattern;
  layer.file.options.series.clear();
  try {
    if (!inputExists(layer.file.name)) throw Error(missing(item, "layer", layer.file.name), ErrorCode::file);
    layer.data = open(layer.file.name, "", layer.file.options).image;
  } catch (const Error& error) {
    layer.failure = error.message();
  }
  return layer;
}

/// The place that lies in one grid as another does in its own.
Vec3 likePlace(Vec3 place, const Grid& from, const Grid& to) {
  Vec3 index = from.indexToWorld.inverse()(place);
  for (int axis = 0; axis < 3; ++axis) index[axis] = (index[axis] + 0.5) * to.size[axis] / from.size[axis] - 0.5;
  return to.indexToWorld(index);
}

}  // namespace

LabelSearch LabelSearch::after(const BatchItem& item, const InputNames& names) const {
  const bool hasNone = names.labels.empty();
  LabelSearch next = *this;
  if (hasNone && failure.cause.empty()) {
    next.isWanted = false;
    next.naming.reset();
  }
  Own chosen{.series = names.options.series};
  if (!hasNone && names.labels != item.labels) {
    next.isWanted = true;
    const std::optional<Naming> found = namingOf(names.labels, item);
    if (found) next.naming = found;
    if (!found) chosen.labels = names.labels;
  }
  next.own.erase(item.name);
  if (chosen != Own{}) next.own[item.name] = chosen;
  return next;
}

void OpenedItem::exchangeLayers(LayerFiles& files, std::map<std::string, Dataset>& data) const {
  data.clear();
  for (auto& [name, file] : files) {
    const OpenLayer& layer = layers.at(openingOf(file.name, file.options));
    file = layer.file;
    if (layer.data) data[name] = *layer.data;
  }
}

OpenedItem openItem(const BatchItem& item, const Pairing& pairing, RecentInputs* recent) {
  constexpr std::size_t itemsKept = 3;  // The one that is shown, and one to either side.
  const Open open = [&](const std::string& name, const std::string& labels, const OpenOptions& options) {
    return recent != nullptr ? recent->open(name, labels, options, itemsKept * (1 + pairing.layers.size()))
                             : openInputs(name, labels, options);
  };
  OpenedItem opened{.labels = pairing.labels};
  const LabelSearch::Own own =
      pairing.labels.own.contains(item.name) ? pairing.labels.own.at(item.name) : LabelSearch::Own{};
  InputNames& names = opened.names = {item.input, findLabels(item, own, opened.labels), pairing.options};
  names.options.series = own.series;
  try {
    opened.inputs = open(names.image, names.labels, names.options);
  } catch (const Error& error) {
    if (names.labels.empty()) throw;
    names.labels.clear();
    opened.inputs = open(names.image, "", names.options);
    opened.labels.failure = error.message();
  }
  for (const auto& [key, layer] : pairing.layers) opened.layers[key] = layerFor(item, layer, pairing.item, open);
  return opened;
}

void moveView(ViewSettings& view, const Description& from, const Description& to) {
  if (to.frames < from.frames) view.frame = std::min(view.frame, to.frames - 1);
  if (to.wavelengths < from.wavelengths) view.wavelength = std::min(view.wavelength, to.wavelengths - 1);
  if (to.channels < from.channels && view.channel >= to.channels) view.channel = allColours;
  const Grid &old = from.grid, &next = to.grid;
  if (old.space != next.space || old.crs.geographic != next.crs.geographic || isVolume(old) != isVolume(next)) {
    view.framings.clear();
    view.crosshair.reset();
    view.soloPane.clear();
    return;
  }
  // Where the image of some traces lies does not follow from them.
  if (old.space == Space::sinogram) return;
  const auto move = [&](Vec3& place) {
    const bool isSameGround = old.space == Space::ground && shareWorld(old, next) && cellAt(next, place);
    if (!isSameGround && old != next) place = likePlace(place, old, next);
  };
  for (auto& [pane, framing] : view.framings) move(framing.centre);
  if (view.crosshair) move(*view.crosshair);
}

}  // namespace diptych::detail
