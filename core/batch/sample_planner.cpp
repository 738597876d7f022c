#include "core/batch/sample_planner.h"

#include <algorithm>
#include <utility>

#include "core/batch/naming.h"
#include "core/io/channel_files.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/run/answered_warnings.h"

namespace diptych {
namespace {

std::size_t bytesOf(const OpenItem& open) {
  const Description& image = open.inputs.image.description;
  const std::size_t cellBytes =
      image.cellBytes() + (open.inputs.labels ? open.inputs.labels->description.cellBytes() : 0);
  std::size_t bytes = open.region.value_or(image.whole()).cells() * cellBytes;
  for (const auto& [name, file] : open.item.layers) {
    const Description& layer = open.inputs.layers.at(name).description;
    bytes += layer.whole().cells() * layer.cellBytes();
  }
  return bytes;
}

}  // namespace

SamplePlanner::SamplePlanner(const Batch& batch, const std::vector<BatchItem>& items, Warn warn)
    : SamplePlanner(batch, items, [warn = std::move(warn)](const Message& warning) { warn(warning.text()); }) {}

SamplePlanner::SamplePlanner(const Batch& batch, const std::vector<BatchItem>& items,
                             std::function<void(const Message&)> warn)
    : batch_(batch), warn_(std::move(warn)), writing_(batch.write) {
  writing_.overwrite = true;  // The folder is this batch's, so what the manifest lacks is left from a crash.
  protected_.add(std::exchange(writing_.protectedFiles, {}));
  for (const auto& [name, layer] : batch.layers) {
    if (items.empty() || !items.front().layers.contains(name))
      share(sharedLayers_[name] = openDataset(layer.name, layer.options));
  }
  if (batch.mosaic) openTiles(items);
  if (!batch.annotations.empty()) openAnnotations(items);
}

void SamplePlanner::openAnnotations(const std::vector<BatchItem>& items) {
  if (batch_.mosaic) throw usageError("--mosaic takes no annotations.");
  if (detail::resolved(batch_.annotations) == detail::resolved(batch_.outFolder))
    throw usageError("--annotations and --out-dir are the same folder. Give the outputs one of their own.");
  const detail::AnnotationFiles& read = annotations_.emplace(detail::readAnnotations(batch_.annotations));
  if (std::ranges::none_of(items, [&](const BatchItem& item) { return read.byStem.contains(item.stem); }))
    throw fileError(batch_.annotations, "names none of the inputs, such as '" + items.front().name + "'.");
  passOn(read.warnings);
  const bool flips = std::ranges::count(batch_.recipe.steps, "flip", &Step::op) > 0;
  if (flips && std::ranges::any_of(read.byStem, [](const auto& image) { return image.second.points.has_value(); }))
    warn_({batch_.annotations,
           "has keypoints, which keep their names in a mirror: left and right do not change places."});
  sharedStamp_ += detail::stampOf(read.files);
}

void SamplePlanner::passOn(const Warnings& warnings) const {
  std::ranges::for_each(detail::unansweredBy({&batch_.recipe, 1}, warnings).messages(), warn_);
}

/// Its files are stamped and protected once, and not for each sample.
void SamplePlanner::share(Dataset& dataset) {
  passOn(dataset.warnings);
  dataset.warnings = {};
  sharedStamp_ += detail::stampOf(dataset.files);
  protected_.add(std::exchange(dataset.files, {}));
}

void SamplePlanner::openTiles(const std::vector<BatchItem>& items) {
  if (!batch_.labelsFolder.empty()) throw usageError("--mosaic takes no labels.");
  std::vector<std::filesystem::path> tiles;
  tiles.reserve(items.size());
  for (const BatchItem& item : items) tiles.emplace_back(item.input);
  mosaic_ = openMosaic(tiles, batch_.inputs.front(), batch_.open);
  share(*mosaic_);
  const Outline planned = outline({*mosaic_, {}, sharedLayers_}, batch_.recipe);
  if (!planned.error.empty()) throw Error(planned.mistake, ErrorCode::usage);
  if (!coincide(planned.output.grid, mosaic_->description.grid)) {
    throw usageError("--mosaic needs steps that keep the grid. For others, give the folder to diptych apply.");
  }
}

void SamplePlanner::open(OpenItem& opened) {
  const BatchItem& item = opened.item;
  if (mosaic_) {
    opened.inputs = {*mosaic_, {}, sharedLayers_};
    opened.region = regionOfTile(openDataset(item.input, batch_.open).description.grid, mosaic_->description);
    return;
  }
  if (item.labels.empty() && !batch_.labelsFolder.empty()) {
    throw fileError(item.input, "has no labels named '" + item.stem + "' in '" + batch_.labelsFolder.string() + "'.");
  }
  if (annotations_ && annotations_->find(item.stem) == nullptr)
    throw fileError(item.input, "is not listed in '" + batch_.annotations.string() + "'.");
  opened.inputs = openInputs(item.input, item.labels, batch_.open);
  for (const auto& [name, file] : item.layers) {
    const LayerFile& folder = batch_.layers.at(name);
    if (file.empty())
      throw fileError(item.input, "has no layer '" + name + "' named '" + item.stem + "' in '" + folder.name + "'.");
    opened.inputs.layers[name] = openDataset(file, folder.options);
  }
  passOn(opened.inputs.warnings());
  opened.inputs.layers.insert(sharedLayers_.begin(), sharedLayers_.end());
  const Dataset& image = opened.inputs.image;
  if (image.description.kind != Kind::elevation || batch_.open.kind) return;
  const std::scoped_lock lock(mutex_);
  footprints_.push_back(footprintOf(item.name, image.description.grid));
}

PlannedSample SamplePlanner::plan(const SampleTask& task) {
  OpenItem& opened = *task.open;
  const BatchItem& item = opened.item;
  std::call_once(opened.opening, [&] {
    try {
      open(opened);
    } catch (...) {
      opened.failure = std::current_exception();
    }
  });
  if (opened.failure) std::rethrow_exception(opened.failure);

  Output output{.recipe = batch_.recipe, .type = batch_.type, .region = opened.region};
  output.recipe.sample = task.sample;
  if (!mosaic_) output.recipe.key = item.name;  // Tiles must share their draws to join.
  const Outline planned = outline(opened.inputs, output.recipe);
  if (!planned.error.empty()) throw Error(planned.mistake, ErrorCode::usage);

  const std::string stem = outputStem(batch_, item, task.sample);
  const std::string name = stem + imageExtension(batch_, item, planned.output);
  const std::string labelsName =
      batch_.labelsOutFolder.empty() ? "" : stem + labelsExtension(batch_, item, planned.output);
  output.path = batch_.outFolder / name;
  makeFolder(output.path.parent_path());
  if (!labelsName.empty()) {
    output.labelsPath = batch_.labelsOutFolder / labelsName;
    makeFolder(output.labelsPath.parent_path());
  }

  const detail::Files read = filesRead(opened.inputs, planned.steps);
  std::call_once(opened.stamping, [&] {
    opened.stamps = detail::stampsOf(batch_, item, detail::otherFilesRead(item, read), sharedStamp_);
  });
  WriteOptions writing = writing_;
  for (const detail::Files& files : {read, protected_.near(output.path), protected_.near(output.labelsPath)})
    writing.protect(files);
  writing.splitChannels = writing.splitChannels || (item.isCase && extensionOf(name) != ".npy");
  std::vector<std::string> files{name};
  if (writing.splitChannels && planned.output.kind != Kind::labels) {
    files.resize(planned.output.channels);
    for (int channel = 0; channel < planned.output.channels; ++channel) files[channel] = channelFile(name, channel);
  }
  const std::size_t resultBytes =
      opened.region.value_or(planned.output.whole()).cells() * (planned.output.channels + 1) * sizeof(float);
  return {task.open, output, writing, files, labelsName, bytesOf(opened) + resultBytes};
}

void SamplePlanner::warnOfSeams() {
  if (const auto pair = findNeighbours(footprints_)) {
    warn_({pair->first,
           "and '" + pair->second + "' touch, and their results may show a seam.",
           {"Pass --mosaic.", Remedy::Setting::mosaic}});
  }
}

}  // namespace diptych
