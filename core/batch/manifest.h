#pragma once

#include <map>
#include <mutex>
#include <set>

#include "core/batch/manifest_line.h"
#include "core/batch/out_folder.h"
#include "core/io/storage/file.h"

namespace diptych {

/// A shard's line for every finished sample, in the output folder. Thread-safe.
class Manifest {
 public:
  /// Claims the folders. Unless the batch overwrites, throws if an output there was made of another input of its name.
  /// `sharedStamp` is that of the files which are read for every input.
  Manifest(const Batch& batch, const std::vector<BatchItem>& items, std::string sharedStamp = {});

  /// True if an earlier run, of any shard, finished this sample and neither its files nor its inputs have changed.
  bool has(const BatchItem& item, std::int64_t sample) const;

  /// Records a sample once its files have their names, which are relative to their folders.
  void add(const BatchItem& item, const std::vector<std::string>& outputs, const std::string& labels,
           const Recipe& record, const std::optional<detail::InputStamps>& stamps = {},
           const detail::SampleTruth& truth = {});

  /// Of all shards' samples so far.
  std::vector<detail::AnnotatedOutput> annotatedOutputs() const;

  /// Sorts the lines, so that the file does not depend on the order in which samples were finished. With none, it
  /// gives the folders up.
  void finish();

 private:
  using SampleId = std::pair<std::string, std::int64_t>;

  using ItemsByStem = std::map<std::string, const BatchItem*>;

  void load(const std::filesystem::path& path, const ItemsByStem& items);
  void forget(const std::filesystem::path& path, const ItemsByStem& items) const;
  bool isCurrent(const detail::ManifestLine& line, const BatchItem& item);
  void rewrite() const;

  const Batch& batch_;
  detail::FolderClaim claim_;
  std::filesystem::path path_;
  std::string sharedStamp_;
  std::set<SampleId> finished_;
  std::map<const BatchItem*, detail::InputStamps> stampsNow_;

  std::mutex mutex_;
  std::map<SampleId, std::string> lines_;
  std::optional<File> journal_;
};

}  // namespace diptych
