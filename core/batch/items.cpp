#include "core/batch/items.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/batch/list_file.h"
#include "core/batch/out_folder.h"
#include "core/batch/stamps.h"
#include "core/data/text.h"
#include "core/io/archives/archive.h"
#include "core/io/channel_files.h"
#include "core/io/maps/vector_files.h"
#include "core/io/samples/samples.h"
#include "core/io/side_cars.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

using detail::resolved;

fs::path withoutExtension(const fs::path& path) { return path.parent_path() / stemOf(path); }

class ItemFinder {
 public:
  /// Does not look into the folders that are `passedOver`.
  explicit ItemFinder(const std::vector<fs::path>& passedOver) {
    for (const fs::path& folder : passedOver) {
      if (!folder.empty()) passedOver_.insert(resolved(folder));
    }
  }

  void addArgument(const std::string& argument) {
    const fs::path path = argument;
    if (isSampleName(argument)) {
      addSample(argument);
    } else if (const fs::path file = detail::archiveFileOf(path); !file.empty()) {
      addRecords(path, file);
    } else if (isListFile(path)) {
      addList(path);
    } else if (fs::is_directory(path)) {
      addFolder(path, isDataset(path) ? resolved(path).filename() : "");
    } else {
      add(path, path.filename());
    }
  }

  std::vector<BatchItem> items;
  std::vector<fs::path> unread;  ///< Files in the folders that are in no known format.
  Warnings warnings;

 private:
  void addSample(const std::string& sample) {
    const std::string name = sample.substr(sample.find(':') + 1);
    items.push_back({sample, name, name});
  }

  void add(const fs::path& path, const fs::path& name) {
    items.push_back({path, name, fs::is_directory(path) ? name : withoutExtension(name)});
  }

  /// Only of an archive that is named, since a folder of inputs may hold a copy of itself.
  void addRecords(const fs::path& path, const fs::path& file) {
    const fs::path folder = stemOf(resolved(path));
    for (const auto& [record, labels] : detail::openArchive(file)->entries(warnings)) {
      const fs::path name = folder / record;
      items.push_back({path / record, name, hasReadableExtension(name) ? withoutExtension(name) : name,
                       labels.empty() ? "" : path / labels});
      items.back().isRecord = true;
    }
  }

  /// What an earlier batch left beside its outputs.
  static bool isBookkeeping(const fs::path& file) {
    return file.filename() == "batch.json" ||
           (file.filename().string().starts_with("manifest") && file.extension() == ".jsonl");
  }

  void addFolder(const fs::path& folder, const fs::path& name) {
    if (isDataset(folder)) return add(folder, name);
    for (const fs::path& file : filesIn(folder)) {
      if (detail::isSideCar(file) || isBookkeeping(file)) continue;
      isDataset(file) ? add(file, name / file.filename()) : unread.push_back(file);
    }
    // A link may lead back to a folder that is being listed.
    const auto here = passedOver_.insert(resolved(folder));
    for (const fs::path& inner : foldersIn(folder)) {
      if (passedOver_.contains(resolved(inner))) continue;
      if (holdsBatchOutputs(inner)) {
        warnings.add({inner, "holds another batch's outputs, and is left out.", {"Name it to take it."}});
      } else {
        addFolder(inner, name / inner.filename());
      }
    }
    if (here.second) passedOver_.erase(here.first);
  }

  void addList(const fs::path& list) {
    const ListFile listed = readListFile(list);
    warnings.append(listed.warnings);
    for (const auto& [entry, path] : listed.entries) {
      if (isSampleName(entry)) {
        addSample(entry);
        continue;
      }
      // Outputs stay within their folder, whatever a list says.
      const bool within = entry.is_relative() && *entry.begin() != ".." && entry != ".";
      const fs::path name =
          within ? entry : resolved(path.parent_path()).append(path.filename().string()).lexically_normal().filename();
      fs::is_directory(path) ? addFolder(path, name.empty() ? resolved(path).filename() : name) : add(path, name);
    }
  }

  std::set<fs::path> passedOver_;
};

void warnOfUnread(const std::vector<fs::path>& files, Warnings& warnings) {
  if (files.empty()) return;
  const std::size_t others = files.size() - 1;
  warnings.add({files.front(), others == 0
                                   ? "is in no format that can be read, and is passed over."
                                   : "and " + std::to_string(others) + (others == 1 ? " other file" : " other files") +
                                         " are in no format that can be read, and are passed over."});
}

/// The files of the labels' folder, by their relative names without the extension.
std::map<std::string, std::string> labelsByStem(const Batch& batch) {
  if (batch.labelsFolder.empty()) return {};
  if (!fs::is_directory(batch.labelsFolder))
    throw fileError(batch.labelsFolder, "is not a folder.", {"Check --labels-dir."});
  return detail::filesByStem(batch.labelsFolder, {batch.outFolder, batch.labelsOutFolder});
}

/// The tiles of a mosaic share their layers, so a folder is then one more mosaic.
bool isPaired(const Batch& batch, const LayerFile& layer) {
  return !batch.mosaic && detail::isPairedFolder(layer.name);
}

void pairLayers(const Batch& batch, std::vector<BatchItem>& items) {
  for (const auto& [name, layer] : batch.layers) {
    if (!isPaired(batch, layer)) continue;
    std::map<std::string, std::string> files =
        detail::layersByStem(layer.name, {batch.outFolder, batch.labelsOutFolder});
    for (BatchItem& item : items) item.layers[name] = files[item.stem];
  }
}

/// Numbered photographs are named as channels are, so pictures make a case only if their labels say so.
bool isChannel(const Batch& batch, const BatchItem& item, const std::map<std::string, std::string>& labels) {
  constexpr int mostChannels = 16;
  const std::optional<fs::path> casePath = caseOf(item.input);
  if (!casePath || !fs::is_regular_file(channelFile(*casePath, 0)) || fs::exists(*casePath)) return false;
  if (batch.open.joinChannels) return true;
  if (labels.contains(item.stem) || batch.mosaic) return false;
  if (labels.contains(withoutExtension(*caseOf(item.name)))) return true;
  const std::string extension = extensionOf(item.input);
  const bool volume = extension.starts_with(".nii") || extension == ".nrrd" || extension == ".mha";
  return volume && !fs::exists(channelFile(*casePath, mostChannels));
}

/// True if a name without its extension is an item's own, or that of one of its samples or their channels.
bool isNamedAsOutput(const Batch& batch, const std::map<std::string, const BatchItem*>& byStem,
                     const std::string& stem) {
  const auto namesSample = [&](const std::string& name, bool asChannel) {
    const std::size_t last = batch.count ? name.rfind('_') : name.size();
    const auto item = byStem.find(name.substr(0, last));
    if (last == std::string::npos || item == byStem.end()) return false;
    if (asChannel && !item->second->isCase && !batch.write.splitChannels) return false;
    const double sample = batch.count ? toNumber(name.substr(last + 1)).value_or(-1) : 0;
    return sample >= 0 && sample < batch.count.value_or(1) &&
           outputStem(batch, *item->second, std::llround(sample)) == name;
  };
  const std::optional<fs::path> whole = caseOf(stem + ".nii");
  return byStem.contains(stem) || namesSample(stem, false) || (whole && namesSample(withoutExtension(*whole), true));
}

void requireDistinctOutputs(const Batch& batch, const std::vector<BatchItem>& items) {
  std::map<std::string, const BatchItem*> byStem;
  std::set<fs::path> inputStems;
  for (const BatchItem& item : items) {
    const auto [other, fresh] = byStem.emplace(item.stem, &item);
    if (!fresh) {
      throw usageError("'" + item.input + "' and '" + other->second->input + "' would both be written as '" +
                       item.stem + "'. Rename one, or name a folder that holds both.");
    }
    for (const std::string& input : {item.input, item.labels}) {
      if (!input.empty()) inputStems.insert(withoutExtension(resolved(input)));
    }
    for (const auto& [name, layer] : item.layers) {
      if (!layer.empty()) inputStems.insert(withoutExtension(resolved(layer)));
    }
  }
  for (const fs::path& folder : {batch.outFolder, batch.labelsOutFolder}) {
    const fs::path root = folder.empty() ? folder : resolved(folder);
    for (const fs::path& input : inputStems) {
      if (root.empty() || !isNamedAsOutput(batch, byStem, input.lexically_relative(root))) continue;
      throw usageError("'" + folder.string() + "' holds inputs. Write the outputs to a folder of their own.");
    }
  }
  if (!batch.labelsOutFolder.empty() && resolved(batch.labelsOutFolder) == resolved(batch.outFolder)) {
    throw usageError("--labels-out-dir and --out-dir are the same folder. Give the labels one of their own.");
  }
}

}  // namespace

bool detail::isPairedFolder(const fs::path& path) { return fs::is_directory(path) && !isDataset(path); }

std::map<std::string, std::string> detail::filesByStem(const fs::path& folder,
                                                       const std::vector<fs::path>& passedOver) {
  ItemFinder finder(passedOver);
  finder.addArgument(folder);
  std::map<std::string, std::string> files;
  for (const BatchItem& item : finder.items) {
    const auto [other, fresh] = files.emplace(item.stem, item.input);
    if (!fresh)
      throw fileError(item.input, "and '" + other->second + "' both go with the same input.", {"Move one away."});
  }
  return files;
}

std::map<std::string, std::string> detail::layersByStem(const fs::path& folder,
                                                        const std::vector<fs::path>& passedOver) {
  std::map<std::string, std::string> files = filesByStem(folder, passedOver), cases;
  for (const auto& [stem, file] : files) {
    const std::optional<fs::path> whole = caseOf(file);
    if (whole && channelFile(*whole, 0) == file) cases[fs::path(stem).replace_filename(stemOf(*whole))] = *whole;
  }
  files.merge(cases);
  // Polygons are no inputs of a batch, but they are layers.
  ItemFinder finder(passedOver);
  finder.addArgument(folder);
  for (const fs::path& file : finder.unread) {
    if (namesVectorFormat(file)) files.emplace(withoutExtension(file.lexically_relative(folder)), file);
  }
  return files;
}

std::vector<BatchItem> listItems(const Batch& batch, const Warn& warn) {
  Warnings warnings;
  std::vector<BatchItem> items = listItems(batch, warnings);
  std::ranges::for_each(warnings, warn);
  return items;
}

std::vector<BatchItem> listItems(const Batch& batch, Warnings& warnings) {
  std::vector<BatchItem> items = detail::findItems(batch, warnings);
  requireDistinctOutputs(batch, items);
  return items;
}

std::vector<BatchItem> detail::findItems(const Batch& batch, Warnings& warnings) {
  std::vector<fs::path> passedOver{batch.outFolder, batch.labelsFolder, batch.labelsOutFolder};
  for (const auto& [name, layer] : batch.layers) passedOver.emplace_back(layer.name);
  ItemFinder finder(passedOver);
  for (const std::string& argument : batch.inputs) finder.addArgument(argument);
  warnings.append(finder.warnings);
  warnOfUnread(finder.unread, warnings);
  std::vector<BatchItem> items = std::move(finder.items);
  if (items.empty()) throw fileError(join(batch.inputs, "', '"), "holds no file that can be read.");

  const std::map<std::string, std::string> labels = labelsByStem(batch);
  for (BatchItem& item : items) {
    if (!item.isRecord && isChannel(batch, item, labels)) {
      const fs::path name = *caseOf(item.name);
      item = {.input = *caseOf(item.input), .name = name, .stem = withoutExtension(name), .isCase = true};
    }
    // A case may also be named directly.
    item.isCase = item.isCase || (!item.isRecord && !fs::exists(item.input) && !channelFilesOf(item.input).empty());
    if (labels.contains(item.stem)) item.labels = labels.at(item.stem);
  }
  const auto identity = [](const BatchItem& item) { return std::tie(item.name, item.input); };
  std::ranges::sort(items, {}, identity);
  items.erase(std::ranges::unique(items, {}, identity).begin(), items.end());
  pairLayers(batch, items);
  return items;
}

std::string outputStem(const Batch& batch, const BatchItem& item, std::int64_t sample) {
  return batch.count ? item.stem + "_" + std::to_string(sample) : item.stem;
}

}  // namespace diptych
