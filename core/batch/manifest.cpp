#include "core/batch/manifest.h"

#include <fstream>
#include <ranges>

#include "core/io/storage/folder.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

/// Data that has moved is still the same, so only a name that leads to something else now is another input.
bool isAnother(const std::string& recorded, const std::string& name) {
  if (recorded == name || recorded.empty() || name.empty() || !inputExists(recorded)) return false;
  return detail::resolved(recorded) != detail::resolved(name);
}

using Paths = std::map<std::string, std::string>;

Paths layersOf(const Batch& batch, const BatchItem& item) {
  Paths paths = item.layers;
  for (const auto& [name, layer] : batch.layers) paths.emplace(name, layer.name);
  return paths;
}

Error otherSourceError(const Batch& batch, const BatchItem& item, const std::string& recorded,
                       const std::string& name) {
  const std::string sources = recorded == name ? "another '" + name : "'" + recorded + "', not from '" + name;
  return {{batch.outFolder,
           "has made '" + item.stem + "' from " + sources + "'.",
           {"Choose another folder, or pass --overwrite to start afresh.", Remedy::Setting::startAfresh}},
          ErrorCode::usage};
}

void requireSameSources(const Batch& batch, const BatchItem& made, const BatchItem& item) {
  const auto requireSame = [&](const std::string& recorded, const std::string& name) {
    if (isAnother(recorded, name)) throw otherSourceError(batch, item, recorded, name);
  };
  if (made.name != item.name) throw otherSourceError(batch, item, made.input, item.input);
  requireSame(made.input, item.input);
  requireSame(made.labels, item.labels);
  for (const auto& [name, file] : layersOf(batch, item)) {
    if (made.layers.contains(name)) requireSame(made.layers.at(name), file);
  }
}

/// Of the lines that were made with these settings.
void forEachLine(const fs::path& path, const std::string& settings,
                 const std::function<void(const detail::ManifestLine&, const std::string& text)>& use) {
  std::ifstream file(path);
  for (std::string text; std::getline(file, text);) {
    if (const auto line = detail::parseManifestLine(text); line && line->settings == settings) use(*line, text + "\n");
  }
}

}  // namespace

Manifest::Manifest(const Batch& batch, const std::vector<BatchItem>& items, std::string sharedStamp)
    : batch_(batch), claim_(batch, items), sharedStamp_(std::move(sharedStamp)) {
  const auto [index, count] = batch.shard;
  const std::string ending = "-of-" + std::to_string(count) + ".jsonl";
  path_ = batch.outFolder / (count == 1 ? "manifest.jsonl" : "manifest-" + std::to_string(index) + ending);
  ItemsByStem byStem;
  for (const BatchItem& item : items) byStem.emplace(item.stem, &item);
  for (const fs::path& file : filesIn(batch.outFolder)) {
    // The other shards of a run that overwrites see to their own.
    if (!isManifest(file) || (batch.write.overwrite && file != path_ && file.string().ends_with(ending))) continue;
    if (batch.write.overwrite) forget(file, byStem);
    load(file, byStem);
  }
  stampsNow_.clear();
  rewrite();  // Drops a line that a crash cut short.
  journal_.emplace(path_, File::Mode::update);
}

void Manifest::forget(const fs::path& path, const ItemsByStem& items) const {
  std::string kept;
  forEachLine(path, claim_.fingerprint, [&](const detail::ManifestLine& line, const std::string& text) {
    if (!items.contains(line.source.stem)) kept += text;
  });
  if (kept.empty()) {
    fs::remove(path);
  } else {
    replaceFile(path, kept);
  }
}

void Manifest::load(const fs::path& path, const ItemsByStem& items) {
  forEachLine(path, claim_.fingerprint, [&](const detail::ManifestLine& line, const std::string& text) {
    if (!detail::outputsAreIntact(batch_, line, path)) return;
    const auto item = items.find(line.source.stem);
    if (item != items.end() && !isCurrent(line, *item->second)) return;
    const SampleId id{line.source.name, line.sample};
    finished_.insert(id);
    if (path == path_) lines_[id] = text;
  });
}

bool Manifest::isCurrent(const detail::ManifestLine& line, const BatchItem& item) {
  requireSameSources(batch_, line.source, item);
  if (!line.stamps) return !detail::isOlderThanInput(batch_, line, item);
  const detail::InputStamps& then = *line.stamps;
  detail::InputStamps& now = stampsNow_[&item];
  if (now.input.empty() || now.alsoRead != then.alsoRead)
    now = detail::stampsOf(batch_, item, then.alsoRead, sharedStamp_);
  if (now.input != then.input && now.place != then.place && !now.place.empty())
    throw otherSourceError(batch_, item, line.source.input, item.input);
  return now.input == then.input && now.others == then.others;
}

bool Manifest::has(const BatchItem& item, std::int64_t sample) const { return finished_.contains({item.name, sample}); }

void Manifest::add(const BatchItem& item, const std::vector<std::string>& outputs, const std::string& labels,
                   const Recipe& record, const std::optional<detail::InputStamps>& stamps,
                   const detail::SampleTruth& truth) {
  detail::ManifestLine line{outputs, labels, item, static_cast<std::int64_t>(record.sample), claim_.fingerprint,
                            stamps};
  line.source.layers = layersOf(batch_, item);
  line.truth = truth;
  if (stamps) detail::measureOutputs(batch_, line);
  std::string text = toText(line, record);
  const std::scoped_lock lock(mutex_);
  journal_->append(text);
  lines_[{item.name, record.sample}] = std::move(text);
}

std::vector<detail::AnnotatedOutput> Manifest::annotatedOutputs() const {
  std::map<std::string, detail::AnnotatedOutput> byName;
  for (const fs::path& file : filesIn(batch_.outFolder)) {
    if (!isManifest(file)) continue;
    forEachLine(file, claim_.fingerprint, [&](const detail::ManifestLine& line, const std::string&) {
      if (line.truth.annotated) byName[line.outputs.front()] = *line.truth.annotated;
    });
  }
  const auto outputs = std::views::values(byName);
  return {outputs.begin(), outputs.end()};
}

void Manifest::finish() {
  const std::scoped_lock lock(mutex_);
  journal_->close();
  if (!lines_.empty() || !finished_.empty() || batch_.shard.count > 1) return rewrite();
  fs::remove(path_);
  releaseFolders(batch_);
}

void Manifest::rewrite() const {
  std::string text;
  for (const auto& [id, line] : lines_) text += line;
  replaceFile(path_, text);
}

}  // namespace diptych
