#pragma once

#include <memory>

#include "core/batch/batch.h"
#include "core/io/storage/file.h"

namespace diptych::detail {

/// Given the text of a settings file that differs from a batch's own, throws unless that may be replaced.
using RequireReplaceable = std::function<void(const std::string& found)>;

/// Makes `text` the contents of a folder's settings file, and holds the shard's share of the folder until the file is
/// closed. Throws if another process holds any of that share, or any share at all under other settings.
std::unique_ptr<File> holdSettingsFile(const std::filesystem::path& path, const std::string& text, Shard shard,
                                       const RequireReplaceable& requireReplaceable);

}  // namespace diptych::detail
