#include "core/batch/manifest.h"

#include <fstream>

#include "core/batch/out_folder.h"
#include "core/io/storage/folder.h"
#include "core/recipe/json_text.h"
#include "core/steps/json.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

/// Data that has moved is still the same, so only a name that leads to something else now is another input.
bool isAnother(const std::string& recorded, const std::string& name) {
  if (recorded == name || recorded.empty() || name.empty() || !inputExists(recorded)) return false;
  const auto place = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); };
  return place(recorded) != place(name);
}

using Paths = std::map<std::string, std::string>;

Paths layersOf(const Batch& batch, const BatchItem& item) {
  Paths paths = item.layers;
  for (const auto& [name, layer] : batch.layers) paths.emplace(name, layer.name);
  return paths;
}

}  // namespace

Manifest::Manifest(const Batch& batch, const std::vector<BatchItem>& items)
    : batch_(batch), fingerprint_(claimFolders(batch, items)) {
  const auto [index, count] = batch.shard;
  path_ =
      batch.outFolder /
      (count == 1 ? "manifest.jsonl" : "manifest-" + std::to_string(index) + "-of-" + std::to_string(count) + ".jsonl");
  for (const fs::path& file : filesIn(batch.outFolder)) {
    if (!batch.write.overwrite && isManifest(file)) load(file);
  }
  for (const BatchItem& item : items) requireSameSources(item);
  rewrite();  // Drops a line that a crash cut short.
  journal_.emplace(path_, File::Mode::update);
}

void Manifest::requireSameSources(const BatchItem& item) const {
  const auto made = madeFrom_.find(item.name);
  if (made == madeFrom_.end()) return;
  const auto requireSame = [&](const std::string& recorded, const std::string& name) {
    if (!isAnother(recorded, name)) return;
    throw Error({batch_.outFolder,
                 "has made '" + item.stem + "' from '" + recorded + "', not from '" + name + "'.",
                 {"Choose another folder, or pass --overwrite to start afresh.", Remedy::Setting::startAfresh}},
                ErrorCode::usage);
  };
  requireSame(made->second.input, item.input);
  requireSame(made->second.labels, item.labels);
  for (const auto& [name, file] : layersOf(batch_, item)) {
    if (made->second.layers.contains(name)) requireSame(made->second.layers.at(name), file);
  }
}

void Manifest::load(const fs::path& path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    try {
      const Json entry = parseJson(line);
      if (!entry.is_object() || entry.at("settings") != fingerprint_ || !entry.at("sample").is_number_unsigned())
        continue;
      const SampleId id{entry.at("key"), entry.at("sample")};
      const auto isThere = [&](const std::string& name) { return fs::exists(batch_.outFolder / name); };
      const bool labelled =
          !entry.contains("labels") || fs::exists(batch_.labelsOutFolder / entry["labels"].get<std::string>());
      if (!labelled ||
          !std::ranges::all_of(entry.value("channels", std::vector<std::string>{entry.at("output")}), isThere))
        continue;
      madeFrom_[id.first] = {.input = entry.at("input"),
                             .labels = entry.value("inputLabels", ""),
                             .layers = entry.value("inputLayers", Paths{})};
      finished_.insert(id);
      if (path == path_) lines_[id] = line + "\n";
    } catch (const std::exception&) {
      continue;  // The sample of a damaged line is made again.
    }
  }
}

bool Manifest::has(const BatchItem& item, std::int64_t sample) const { return finished_.contains({item.name, sample}); }

void Manifest::add(const BatchItem& item, const std::vector<std::string>& outputs, const std::string& labels,
                   const Recipe& record) {
  Json entry{{"output", outputs.front()}};
  if (outputs.size() > 1) entry["channels"] = outputs;
  if (!labels.empty()) entry["labels"] = labels;
  entry["input"] = item.input;
  if (!item.labels.empty()) entry["inputLabels"] = item.labels;
  if (!batch_.layers.empty()) entry["inputLayers"] = layersOf(batch_, item);
  entry["key"] = item.name;
  entry["sample"] = record.sample;
  entry["settings"] = fingerprint_;
  entry["recipe"] = Json::parse(toJson(record));
  std::string line = jsonText(entry) + "\n";
  const std::scoped_lock lock(mutex_);
  journal_->append(line);
  lines_[{item.name, record.sample}] = std::move(line);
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
