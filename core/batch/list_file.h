#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/data/warnings.h"

namespace diptych {

/// A text file that names inputs, one to a line.
struct ListFile {
  struct Entry {
    std::filesystem::path written;
    std::filesystem::path found;  ///< Beside the list, or else in the working folder. It may not exist.
  };
  std::vector<Entry> entries;
  Warnings warnings;
};

bool isListFile(const std::filesystem::path& path);

/// Reads a list as people and spreadsheets save it: with headings, quotes, backslashes and further columns. Throws a
/// file error for a row that names several inputs.
ListFile readListFile(const std::filesystem::path& list);

}  // namespace diptych
