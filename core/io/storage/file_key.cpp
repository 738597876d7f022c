#include "core/io/storage/file_key.h"

#include <sys/stat.h>

#include "core/io/storage/file.h"

namespace diptych::detail {

Key keyOfFile(const std::filesystem::path& path) {
  const Key name = Key{}.with(path.string());
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return name;
  // A file's time moves in steps of some milliseconds, within which a small file is easily written twice.
  constexpr std::int64_t smallBytes = 1 << 16;
  const std::string contents = status.st_size <= smallBytes ? File(path).head(smallBytes) : "";
  return name.with(status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                   std::hash<std::string>{}(contents));
}

}  // namespace diptych::detail
