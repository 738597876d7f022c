#include "ui/model/folder.h"

namespace diptych {
namespace {

/// The key is part of the recipe, but no edit of the user's.
void setKey(Work& work, const std::string& key) {
  for (Recipe* recipe : {&work.workspace.edits.recipe, &work.saved.recipe, &work.lastGood}) recipe->key = key;
  for (std::vector<Revision>* revisions : {&work.past, &work.future}) {
    for (Revision& revision : *revisions) revision.edits.recipe.key = key;
  }
}

}  // namespace

void joinFolder(Work& work, detail::Listing listing, bool keyed) {
  const std::optional<std::size_t> place = listing.placeOf(work.workspace.inputs.image);
  if (!place) return;
  if (keyed) setKey(work, listing.items[*place].name);
  work.placeInFolder = *place;
  work.folder = std::make_shared<Folder>(std::make_shared<detail::Listing>(std::move(listing)),
                                         std::make_shared<detail::RecentInputs>());
}

detail::Pairing pairingOf(const Work& work, bool withHistory) {
  const BatchItem& item = work.folder->listing->items[work.placeInFolder];
  const InputNames& names = work.workspace.inputs;
  detail::Pairing pairing{item, names.options, work.folder->labels.after(item, names)};
  const auto add = [&](const LayerFiles& files, const std::map<std::string, Dataset>& data) {
    for (const auto& [name, file] : files) {
      pairing.layers.try_emplace(detail::openingOf(file.name, file.options), file,
                                 data.contains(name) ? std::optional(data.at(name)) : std::nullopt);
    }
  };
  add(names.layers, work.inputs.layers);
  if (!withHistory) return pairing;
  for (const std::vector<Revision>* revisions : {&work.past, &work.future}) {
    for (const Revision& revision : *revisions) add(revision.files, revision.layers);
  }
  return pairing;
}

void moveInFolder(Work& work, std::size_t place, const detail::OpenedItem& opened) {
  detail::moveView(work.workspace.view, work.inputs.image.description, opened.inputs.image.description);
  LayerFiles files = work.workspace.inputs.layers;
  work.inputs = opened.inputs;
  opened.exchangeLayers(files, work.inputs.layers);
  work.workspace.inputs = opened.names;
  work.workspace.inputs.layers = files;
  // Or undo would bring the last file's layers back.
  for (std::vector<Revision>* revisions : {&work.past, &work.future}) {
    for (Revision& revision : *revisions) opened.exchangeLayers(revision.files, revision.layers);
  }

  Folder folder{work.folder->listing, work.folder->recent, opened.labels};
  for (const auto& [key, layer] : opened.layers) {
    if (!layer.failure.cause.empty()) folder.missingLayers[layer.file.name] = layer.failure;
  }
  setKey(work, folder.listing->items[place].name);
  work.folder = std::make_shared<Folder>(std::move(folder));
  work.placeInFolder = place;
  work.hasUnsavedInputs |= !work.file.empty();
}

std::vector<Message> missingPartners(const Work& work) {
  if (!work.folder) return {};
  std::vector<Message> missing;
  if (!work.inputs.labels && !work.folder->labels.failure.cause.empty()) missing.push_back(work.folder->labels.failure);
  for (const auto& [name, file] : work.workspace.inputs.layers) {
    const auto failure = work.folder->missingLayers.find(file.name);
    if (work.lacks(name) && failure != work.folder->missingLayers.end())
      missing.push_back(failure->second.within("layer " + name));
  }
  return missing;
}

bool isQuickToShow(const Description& data) {
  constexpr std::int64_t mostCells = 1 << 27;
  return data.grid.size[0] * data.grid.size[1] * data.grid.size[2] <= mostCells;
}

}  // namespace diptych
