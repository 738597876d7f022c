#include "core/batch/manifest.h"

#include <fstream>
#include <random>

#include "core/data/text.h"
#include "core/io/channel_files.h"
#include "core/io/storage/folder.h"
#include "core/io/storage/text_file.h"
#include "core/recipe/json.h"
#include "core/recipe/json_text.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

std::string print(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Everything that changes an output's bytes. The count does not, so a later run may raise it.
std::string settingsOf(const Batch& batch) {
  const OpenOptions& open = batch.open;
  const WriteOptions& write = batch.write;
  Json json{{"recipe", Json::parse(toJson(batch.recipe))}};
  const auto note = [&](const char* key, bool given, const Json& value = true) {
    if (given) json[key] = value;
  };
  note("numbered", batch.count.has_value());
  note("format", !batch.format.empty(), batch.format);
  note("type", batch.type.has_value(), toText(batch.type.value_or(ValueType{})));
  note("labels", !batch.labelsFolder.empty());
  note("labels-out", !batch.labelsOutFolder.empty());
  note("mosaic", batch.mosaic);
  note("kind", open.kind.has_value(), toText(open.kind.value_or(Kind{})));
  note("crs", !open.crs.empty(), open.crs);
  note("nodata", open.nodata.has_value(), toText(open.nodata.value_or(0)));
  note("exif", open.ignoreExif, "ignore");
  note("join-channels", open.joinChannels);
  note("series", !open.series.empty(), open.series);
  note("detectors", !open.detectors.empty(), open.detectors.filename().string());
  note("sampling-rate", open.samplingHertz != 0, open.samplingHertz);
  note("layout", write.layout == Layout::channelsFirst, "chw");
  note("quality", write.quality != WriteOptions().quality, write.quality);
  note("co", !write.creationOptions.empty(), write.creationOptions);
  note("cog", write.cloudOptimised);
  note("split-channels", write.splitChannels);
  return print(json, 2) + "\n";
}

/// FNV-1a, which is the same on every machine.
std::string fingerprintOf(const std::string& text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return std::to_string(hash);
}

/// Several shards may do this at once, from several machines, so each takes a temporary name of its own.
void replaceFile(const fs::path& path, const std::string& text) {
  const fs::path temporary =
      path.parent_path() / ("." + path.filename().string() + "." + std::to_string(std::random_device()()));
  try {
    File file(temporary, File::Mode::create);
    file.append(text);
    file.close();
    fs::rename(temporary, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

void collectStems(const fs::path& folder, std::map<fs::path, fs::path>& files) {
  if (!fs::is_directory(folder)) return;
  for (const fs::path& file : filesIn(folder)) {
    files.emplace(folder / stemOf(file), file);
    if (const auto whole = caseOf(file)) files.emplace(folder / stemOf(*whole), file);
  }
}

/// A file that has the name of some output, with any extension.
std::optional<fs::path> findObstacle(const Batch& batch, const std::vector<BatchItem>& items, const fs::path& root) {
  std::set<fs::path> listed;
  std::map<fs::path, fs::path> files;
  for (const BatchItem& item : items) {
    const fs::path folder = (root / item.stem).parent_path();
    if (listed.insert(folder).second) collectStems(folder, files);
    for (std::int64_t sample = 0; sample < batch.count.value_or(1) && !files.empty(); ++sample) {
      if (const auto found = files.find(root / outputStem(batch, item, sample)); found != files.end())
        return found->second;
    }
  }
  return std::nullopt;
}

}  // namespace

Manifest::Manifest(const Batch& batch, const std::vector<BatchItem>& items)
    : batch_(batch), settings_(settingsOf(batch)), fingerprint_(fingerprintOf(settings_)) {
  const auto [index, count] = batch.shard;
  path_ =
      batch.outFolder /
      (count == 1 ? "manifest.jsonl" : "manifest-" + std::to_string(index) + "-of-" + std::to_string(count) + ".jsonl");
  claimFolder(items);
  for (const fs::path& file : filesIn(batch.outFolder)) {
    if (!batch.write.overwrite && file.filename().string().starts_with("manifest") && file.extension() == ".jsonl")
      load(file);
  }
  rewrite();  // Drops a line that a crash cut short.
  journal_.emplace(path_, File::Mode::update);
}

void Manifest::claimFolder(const std::vector<BatchItem>& items) const {
  const fs::path path = batch_.outFolder / "batch.json";
  if (!batch_.write.overwrite && !fs::exists(path)) {
    std::optional<fs::path> obstacle = findObstacle(batch_, items, batch_.outFolder);
    if (!obstacle && !batch_.labelsOutFolder.empty()) obstacle = findObstacle(batch_, items, batch_.labelsOutFolder);
    if (fs::exists(path_)) obstacle = path_;
    // Another shard may have started in the meantime.
    if (obstacle && !fs::exists(path))
      throw fileError(*obstacle, "exists. Choose an empty folder, or pass --overwrite.");
  }
  if (!batch_.write.overwrite && fs::exists(path)) {
    if (readTextFile(path) == settings_) return;
    throw usageError("'" + batch_.outFolder.string() +
                     "' was made with another recipe or other settings, which are in '" + path.string() +
                     "'. Choose another folder, or pass --overwrite to start afresh.");
  }
  makeFolder(batch_.outFolder);
  checkWritable(path, {.overwrite = true, .protectedFiles = batch_.write.protectedFiles});
  replaceFile(path, settings_);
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
  entry["key"] = item.name;
  entry["sample"] = record.sample;
  entry["settings"] = fingerprint_;
  entry["recipe"] = Json::parse(toJson(record));
  std::string line = print(entry) + "\n";
  const std::scoped_lock lock(mutex_);
  journal_->append(line);
  lines_[{item.name, record.sample}] = std::move(line);
}

void Manifest::finish() {
  const std::scoped_lock lock(mutex_);
  journal_->close();
  rewrite();
}

void Manifest::rewrite() const {
  std::string text;
  for (const auto& [id, line] : lines_) text += line;
  replaceFile(path_, text);
}

}  // namespace diptych
