#include "core/batch/out_folder.h"

#include <map>
#include <random>
#include <set>

#include "core/data/text.h"
#include "core/io/channel_files.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/storage/text_file.h"
#include "core/recipe/json_text.h"
#include "core/steps/json.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

/// The labels' copy is hidden, since training programs list that folder.
constexpr const char *settingsName = "batch.json", *labelsSettingsName = ".batch.json";

/// FNV-1a, which is the same on every machine.
std::string fingerprintOf(const std::string& text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return std::to_string(hash);
}

void noteOpening(const OpenOptions& open, Json& json) {
  const auto note = [&](const char* key, bool given, const Json& value = true) {
    if (given) json[key] = value;
  };
  note("kind", open.kind.has_value(), toText(open.kind.value_or(Kind{})));
  note("crs", !open.crs.empty(), open.crs);
  note("nodata", open.nodata.has_value(), toText(open.nodata.value_or(0)));
  note("exif", open.ignoreExif, "ignore");
  note("join-channels", open.joinChannels);
  note("series", !open.series.empty(), open.series);
  note("uneven", open.resampleUneven, "resample");
  note("band", open.band > 0, open.band);
  note("heights", open.heightColours != HeightColours::none, toText(open.heightColours));
  note("detectors", !open.detectors.empty(), open.detectors.filename().string());
  note("sampling-rate", open.samplingHertz != 0, open.samplingHertz);
}

/// Everything that changes an output's bytes. The count does not, so a later run may raise it.
std::string settingsOf(const Batch& batch, const std::vector<BatchItem>& items) {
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
  std::string tiles;
  for (const BatchItem& item : items) tiles += batch.mosaic ? item.name + "\n" : "";
  note("mosaic", batch.mosaic, fingerprintOf(tiles));  // Each tile's result depends on which others there are.
  noteOpening(batch.open, json);
  note("layout", write.layout == Layout::channelsFirst, "chw");
  note("quality", write.quality != WriteOptions().quality, write.quality);
  note("co", !write.creationOptions.empty(), write.creationOptions);
  note("cog", write.cloudOptimised);
  note("split-channels", write.splitChannels);
  for (const auto& [name, layer] : batch.layers) {
    Json& opening = json["layers"][name] = Json::object();
    noteOpening(layer.options, opening);
    if (layer.options.layout == Layout::channelsFirst) opening["layout"] = "chw";
    if (!batch.mosaic || !detail::isPairedFolder(layer.name)) continue;
    std::string layersTiles;
    for (const auto& [stem, file] : detail::filesByStem(layer.name)) layersTiles += stem + "\n";
    opening["mosaic"] = fingerprintOf(layersTiles);
  }
  return jsonText(json, 2) + "\n";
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

void requireAvailable(const Batch& batch, const std::vector<BatchItem>& items, const fs::path& path,
                      const std::string& settings) {
  const fs::path folder = path.parent_path(), manifest = folder / "manifest.jsonl";
  if (!fs::exists(path)) {
    const std::optional<fs::path> obstacle = fs::exists(manifest) ? manifest : findObstacle(batch, items, folder);
    // Another shard may have started in the meantime.
    if (obstacle && !fs::exists(path))
      throw fileError(*obstacle, "exists.",
                      {"Choose an empty folder, or pass --overwrite.", Remedy::Setting::startAfresh});
  }
  if (!fs::exists(path) || readTextFile(path) == settings) return;
  throw Error({folder,
               std::string("was made with another recipe") + (batch.mosaic ? ", other tiles" : "") +
                   " or other settings, which are in '" + path.string() + "'.",
               {"Choose another folder, or pass --overwrite to start afresh.", Remedy::Setting::startAfresh}},
              ErrorCode::usage);
}

std::vector<fs::path> settingsFiles(const Batch& batch) {
  std::vector<fs::path> paths{batch.outFolder / settingsName};
  if (!batch.labelsOutFolder.empty()) paths.push_back(batch.labelsOutFolder / labelsSettingsName);
  return paths;
}

}  // namespace

std::string claimFolders(const Batch& batch, const std::vector<BatchItem>& items) {
  const std::string settings = settingsOf(batch, items);
  for (const fs::path& path : settingsFiles(batch)) {
    if (!batch.write.overwrite) requireAvailable(batch, items, path, settings);
  }
  for (const fs::path& path : settingsFiles(batch)) {
    if (!batch.write.overwrite && fs::exists(path)) continue;
    makeFolder(path.parent_path());
    checkWritable(path, {.overwrite = true, .protectedFiles = batch.write.protectedFiles});
    replaceFile(path, settings);
  }
  return fingerprintOf(settings);
}

void releaseFolders(const Batch& batch) {
  for (const fs::path& path : settingsFiles(batch)) fs::remove(path);
}

bool holdsBatchOutputs(const fs::path& folder) {
  return fs::exists(folder / labelsSettingsName) ||
         (fs::exists(folder / settingsName) && std::ranges::any_of(filesIn(folder), isManifest));
}

bool isManifest(const fs::path& file) {
  return file.filename().string().starts_with("manifest") && file.extension() == ".jsonl";
}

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

}  // namespace diptych
