#pragma once

#include "core/batch/items.h"
#include "core/io/storage/file.h"

// Whose the folders are that a batch writes to. `batch.json` has the settings that all of one was made with.
namespace diptych {

/// Takes the folders for this batch, and returns the fingerprint of its settings. Unless the batch overwrites, throws
/// if other settings made the folder, or if no batch did and it has files with the outputs' names.
std::string claimFolders(const Batch& batch, const std::vector<BatchItem>& items);

/// For a batch that has made nothing, so that a corrected one can take the folders.
void releaseFolders(const Batch& batch);

bool holdsBatchOutputs(const std::filesystem::path& folder);
bool isManifest(const std::filesystem::path& file);

/// Several shards may do this at once, from several machines.
void replaceFile(const std::filesystem::path& path, const std::string& text);

namespace detail {

/// As `claimFolders`, and while it lives no other process makes this shard's samples or changes the settings.
struct FolderClaim {
  FolderClaim(const Batch& batch, const std::vector<BatchItem>& items);

  std::string fingerprint;
  std::vector<std::unique_ptr<File>> held;
};

/// True if the output folder has this batch's very settings.
bool wasBegunWith(const Batch& batch, const std::vector<BatchItem>& items);

}  // namespace detail

}  // namespace diptych
