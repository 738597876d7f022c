#pragma once

#include <map>
#include <mutex>
#include <set>

#include "core/batch/items.h"
#include "core/io/storage/file.h"

namespace diptych {

/// What an output folder holds: `batch.json` has the settings that all of it was made with, and each shard's
/// manifest has a line for every finished sample. Thread-safe.
class Manifest {
 public:
  /// Takes the folder for this batch. Unless the batch overwrites, throws if other settings made the folder, or if
  /// no batch did and it has files with the outputs' names.
  Manifest(const Batch& batch, const std::vector<BatchItem>& items);

  /// True if an earlier run, of any shard, finished this sample and its files are still there.
  bool has(const BatchItem& item, std::int64_t sample) const;

  /// Records a sample once its files have their names, which are relative to their folders.
  void add(const BatchItem& item, const std::vector<std::string>& outputs, const std::string& labels,
           const Recipe& record);

  /// Sorts the lines, so that the file does not depend on the order in which samples were finished.
  void finish();

 private:
  using SampleId = std::pair<std::string, std::int64_t>;

  void claimFolder(const std::vector<BatchItem>& items) const;
  void load(const std::filesystem::path& path);
  void rewrite() const;

  const Batch& batch_;
  std::filesystem::path path_;
  std::string settings_, fingerprint_;
  std::set<SampleId> finished_;

  std::mutex mutex_;
  std::map<SampleId, std::string> lines_;
  std::optional<File> journal_;
};

}  // namespace diptych
