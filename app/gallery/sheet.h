#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/write.h"
#include "core/view/thumbnail.h"

namespace diptych {

struct SheetEntry {
  Thumbnail picture;
  std::string title;
  std::vector<std::string> words;  ///< In smaller letters below the title.
};

/// Lays captioned pictures out in a grid, and writes it in the format that the extension names.
void writeSheet(const std::filesystem::path& path, const std::vector<SheetEntry>& entries, const WriteOptions& options);

}  // namespace diptych
