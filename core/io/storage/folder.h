#pragma once

#include <filesystem>
#include <vector>

namespace diptych {

/// The ordinary files directly in a folder, sorted by name. Hidden ones are left out.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder);
/// The same for its folders.
std::vector<std::filesystem::path> foldersIn(const std::filesystem::path& folder);

/// With its parents, unless it exists.
void makeFolder(const std::filesystem::path& folder);

}  // namespace diptych
