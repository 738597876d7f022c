#pragma once

#include <map>
#include <mutex>
#include <set>

#include "core/batch/items.h"
#include "core/io/storage/file.h"

namespace diptych {

/// A shard's line for every finished sample, in the output folder. Thread-safe.
class Manifest {
 public:
  /// Claims the folders. Unless the batch overwrites, throws if an output there was made of another input of its name.
  Manifest(const Batch& batch, const std::vector<BatchItem>& items);

  /// True if an earlier run, of any shard, finished this sample and its files are still there.
  bool has(const BatchItem& item, std::int64_t sample) const;

  /// Records a sample once its files have their names, which are relative to their folders.
  void add(const BatchItem& item, const std::vector<std::string>& outputs, const std::string& labels,
           const Recipe& record);

  /// Sorts the lines, so that the file does not depend on the order in which samples were finished. With none, it
  /// gives the folders up.
  void finish();

 private:
  using SampleId = std::pair<std::string, std::int64_t>;

  void requireSameSources(const BatchItem& item) const;
  void load(const std::filesystem::path& path);
  void rewrite() const;

  const Batch& batch_;
  std::filesystem::path path_;
  std::string fingerprint_;
  std::set<SampleId> finished_;
  std::map<std::string, BatchItem> madeFrom_;

  std::mutex mutex_;
  std::map<SampleId, std::string> lines_;
  std::optional<File> journal_;
};

}  // namespace diptych
