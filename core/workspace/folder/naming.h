#pragma once

#include <filesystem>
#include <optional>

#include "core/batch/items.h"

namespace diptych::detail {

/// How a file's labels or layer are named after it, which is how the others' are looked for.
struct Naming {
  std::filesystem::path folder;
  std::filesystem::path within;  ///< The subfolder of the inputs that `folder` stands for; empty for them all.
  std::string before, after;     ///< Around the input's name, as in "a_mask.png".
  std::string extension;         ///< It is tried first.

  /// A partner in any format; else the name that one would have, which then opens nothing.
  std::string partnerOf(const BatchItem& item) const;
  /// True if a batch over `root` pairs the same files, given the folder.
  bool suitsBatch(const std::filesystem::path& root) const;
  bool operator==(const Naming&) const = default;
};

/// Nothing if the partner's name does not follow the item's. It does not look at the disk.
std::optional<Naming> namingOf(const std::string& partner, const BatchItem& item);

}  // namespace diptych::detail
