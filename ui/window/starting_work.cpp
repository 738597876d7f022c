#include "ui/window/starting_work.h"

#include "core/io/archives/archive.h"
#include "core/io/photoacoustic/detector_pattern.h"
#include "core/steps/presets.h"
#include "kernels/runtime/error.h"
#include "ui/model/folder.h"
#include "ui/model/recent_files.h"

namespace diptych {
namespace {

Work startAlone(const OpenRequest& request) {
  Work work{.inputs = openInputs(request.names.image, request.names.labels, request.names.options)};
  work.workspace.inputs = {absoluteName(request.names.image), absoluteName(request.names.labels),
                           request.names.options};
  OpenOptions& options = work.workspace.inputs.options;
  if (!detail::namesPattern(options.detectors)) options.detectors = absoluteName(options.detectors);
  options.impulseResponse = absoluteName(options.impulseResponse);
  LayerFiles& layers = work.workspace.inputs.layers = request.names.layers;
  for (auto& [name, file] : layers) {
    file.name = absoluteName(file.name);
    file.options.memoryBytes = request.names.options.memoryBytes;
  }
  work.inputs.layers = openLayers(layers);
  Recipe& recipe = work.workspace.edits.recipe = request.settings;
  if (request.steps) {
    recipe.steps = *request.steps;
  } else if (layers.empty()) {
    recipe.steps = startingRecipe(work.inputs.image.description).steps;
  }
  // Files that come without steps are there to be compared.
  if (recipe.steps.empty() && !layers.empty()) work.workspace.view.layers.after = layers.begin()->first;
  const bool makesLabels =
      work.inputs.image.description.kind != Kind::labels && outline(work.inputs, recipe).output.kind == Kind::labels;
  work.workspace.view.compare = request.compare.value_or(makesLabels ? Compare::result : Compare::wipe);
  work.workspace.edits.marks = request.marks;
  if (!request.isUnsaved) work.saved = work.workspace.edits;
  return work;
}

/// A file stays as it is.
std::string partnerIn(const std::string& name, const BatchItem& item) {
  if (!detail::isPairedFolder(name)) return name;
  return detail::Naming{.folder = absoluteName(name), .extension = ".png"}.partnerOf(item);
}

}  // namespace

Work startWork(const OpenRequest& request) {
  Work work = startAlone(request);
  // Steps from a command line draw as they do in `diptych apply`.
  lookBeside(work, !request.steps && request.settings.key.empty());
  return work;
}

Work startWorkIn(const detail::Listing& listing, const OpenRequest& request, Warnings& warnings) {
  constexpr std::size_t mostTries = 8;
  for (std::size_t place = 0;; ++place) {
    const BatchItem& item = listing.items[place];
    OpenRequest one = request;
    one.names.image = item.input;
    one.names.labels = request.names.labels.empty() ? item.labels : partnerIn(request.names.labels, item);
    for (auto& [name, layer] : one.names.layers) layer.name = partnerIn(layer.name, item);
    try {
      Work work = startAlone(one);
      joinFolder(work, listing, true);
      return work;
    } catch (const Error& error) {
      if (place + 1 == std::min(mostTries, listing.items.size())) throw;
      warnings.add(error.message());
    }
  }
}

detail::Listing filesOf(const std::string& name, Warnings& warnings) {
  std::filesystem::path root = absoluteName(name);
  if (!root.has_filename()) root = root.parent_path();
  if (!detail::archiveFileOf(root).empty()) return detail::listFolder(root, warnings);
  try {
    Warnings ofOtherFiles;  // A batch says what it passes over.
    return detail::isPairedFolder(root) ? detail::listFolder(root, ofOtherFiles) : detail::Listing{};
  } catch (const Error&) {
    return {};  // Opening it as one input will say what is wrong.
  }
}

void lookBeside(Work& work, bool keyed) {
  detail::Listing listing = detail::listBeside(work.workspace.inputs, work.inputs.image);
  if (listing.items.size() > 1) joinFolder(work, std::move(listing), keyed);
}

}  // namespace diptych
