#include "core/batch/out_folder.h"

#include <map>
#include <random>
#include <set>

#include "core/batch/settings.h"
#include "core/batch/settings_file.h"
#include "core/batch/stamps.h"
#include "core/io/channel_files.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/storage/text_file.h"
#include "core/recipe/json_text.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

/// The labels' copy is hidden, since training programs list that folder.
constexpr const char *settingsName = "batch.json", *labelsSettingsName = ".batch.json";
constexpr const char* ownerKey = "outputs";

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

bool isClaimed(const fs::path& settingsFile) { return fs::exists(settingsFile) && !fs::is_empty(settingsFile); }

/// For a folder that has no settings file of this name yet.
void requireVacant(const Batch& batch, const std::vector<BatchItem>& items, const fs::path& path) {
  const fs::path folder = path.parent_path();
  std::optional<fs::path> obstacle = findObstacle(batch, items, folder);
  for (const char* name : {"manifest.jsonl", labelsSettingsName}) {
    if (folder / name != path && fs::exists(folder / name)) obstacle = folder / name;
  }
  // Another shard may have started in the meantime.
  if (obstacle && !isClaimed(path))
    throw fileError(*obstacle, "exists.",
                    {"Choose an empty folder, or pass --overwrite.", Remedy::Setting::startAfresh});
}

Error takenError(const fs::path& folder, const std::string& cause) {
  return {
      {folder, cause, {"Choose another folder, or pass --overwrite to start afresh.", Remedy::Setting::startAfresh}},
      ErrorCode::usage};
}

Error otherSettingsError(const Batch& batch, const fs::path& path) {
  return takenError(path.parent_path(), std::string("was made with another recipe") +
                                            (batch.mosaic ? ", other tiles" : "") +
                                            " or other settings, which are in '" + path.string() + "'.");
}

std::vector<fs::path> settingsFiles(const Batch& batch) {
  std::vector<fs::path> paths{batch.outFolder / settingsName};
  if (!batch.labelsOutFolder.empty()) paths.push_back(batch.labelsOutFolder / labelsSettingsName);
  return paths;
}

/// The labels' copy also says where their images are.
std::string withOwner(const std::string& settings, const std::string& owner) {
  Json json = Json::parse(settings);
  json[ownerKey] = owner;
  return jsonText(json, 2) + "\n";
}

/// A copy that names another owner is still this batch's if it `resumes`, and its folder has moved or dates from 0.1.0.
void requireOwnLabels(const Batch& batch, const std::string& settings, const std::string& found, bool resumes) {
  const Json json = Json::accept(found) ? parseJson(found) : Json();
  const std::string owner = json.contains(ownerKey) && json[ownerKey].is_string() ? json.value(ownerKey, "") : "";
  if (found != settings && found != withOwner(settings, owner))
    throw otherSettingsError(batch, batch.labelsOutFolder / labelsSettingsName);
  if (resumes && (owner.empty() || !fs::exists(batch.labelsOutFolder / owner / settingsName))) return;
  throw takenError(batch.labelsOutFolder, "holds the labels of another batch.");
}

}  // namespace

detail::FolderClaim::FolderClaim(const Batch& batch, const std::vector<BatchItem>& items) {
  struct Wanted {
    fs::path path;
    std::string text;
    RequireReplaceable requireReplaceable;
  };
  const std::string settings = settingsOf(batch, items);
  fingerprint = fingerprintOf(settings);
  const fs::path ofOutputs = batch.outFolder / settingsName;
  std::vector<Wanted> wanted{
      {ofOutputs, settings, [&](const std::string&) { throw otherSettingsError(batch, ofOutputs); }}};
  if (!batch.labelsOutFolder.empty()) {
    wanted.push_back(
        {batch.labelsOutFolder / labelsSettingsName,
         withOwner(settings, resolved(batch.outFolder).lexically_relative(resolved(batch.labelsOutFolder))),
         [&, resumes = isClaimed(ofOutputs)](const std::string& found) {
           requireOwnLabels(batch, settings, found, resumes);
         }});
  }
  // Neither folder is touched unless both can be had.
  for (auto& [path, text, requireReplaceable] : wanted) {
    if (batch.write.overwrite) {
      requireReplaceable = [](const std::string&) {};
    } else if (!isClaimed(path)) {
      requireVacant(batch, items, path);
    } else if (const std::string found = readTextFile(path); found != text) {
      requireReplaceable(found);
    }
  }
  for (const auto& [path, text, requireReplaceable] : wanted) {
    makeFolder(path.parent_path());
    if (batch.write.overwrite) checkWritable(path, {.overwrite = true, .protectedFiles = batch.write.protectedFiles});
    held.push_back(holdSettingsFile(path, text, batch.shard, requireReplaceable));
  }
}

bool detail::wasBegunWith(const Batch& batch, const std::vector<BatchItem>& items) {
  const fs::path path = batch.outFolder / settingsName;
  return isClaimed(path) && readTextFile(path) == settingsOf(batch, items);
}

std::string claimFolders(const Batch& batch, const std::vector<BatchItem>& items) {
  return detail::FolderClaim(batch, items).fingerprint;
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
