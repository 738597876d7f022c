#include "core/batch/protected_files.h"

#include "core/io/storage/file.h"

namespace diptych::detail {
namespace fs = std::filesystem;

void ProtectedFiles::add(const Files& files) {
  for (const fs::path& file : files) {
    // A link, and what it leads to.
    places_.insert(resolved(fs::absolute(file).parent_path()) / file.filename());
    places_.insert(resolved(file));
  }
}

Files ProtectedFiles::near(const fs::path& output) const {
  Files files;
  if (places_.empty() || output.empty()) return files;
  const std::string stem = resolved(output.parent_path()) / stemOf(output);
  for (const std::string& start : {stem + ".", stem + "_"}) {
    for (auto place = places_.lower_bound(start); place != places_.end() && place->starts_with(start); ++place)
      files.emplace_back(*place);
  }
  return files;
}

}  // namespace diptych::detail
