#include "core/io/storage/folder.h"

#include <algorithm>

#include "core/io/storage/file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> entriesIn(const fs::path& folder, bool folders) {
  std::vector<fs::path> paths;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    std::error_code ignored;
    const bool wanted = folders ? entry.is_directory(ignored) : entry.is_regular_file(ignored);
    if (wanted && !entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
  }
  if (failure) throw fileError(folder, "cannot be read: " + failure.message() + ".");
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::vector<fs::path> filesIn(const fs::path& folder) { return entriesIn(folder, false); }
std::vector<fs::path> foldersIn(const fs::path& folder) { return entriesIn(folder, true); }

void makeFolder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw fileError(folder, "cannot be created: " + failure.message() + ".");
}

}  // namespace diptych
