#include "core/batch/settings_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "core/batch/out_folder.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

// Locks on ranges of a file hold across the hosts of NFS, and go when a process dies. These lie far beyond the text:
// one byte that lets a process at a time decide, and then a range that the shards divide as they do the samples.
constexpr std::int64_t decidingByte = std::int64_t{1} << 32, firstShareByte = decidingByte + 1, shareBytes = 1 << 30;

/// False if another holds the range. A file system without locks fails in another way, and is trusted.
bool lock(const File& file, int command, short type, std::int64_t start, std::int64_t bytes) {
  const struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = bytes};
  return fcntl(file.descriptor(), command, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

void holdShare(const File& file, Shard shard) {
  const auto boundary = [&](std::int64_t index) { return firstShareByte + index * shareBytes / shard.count; };
  const std::int64_t start = boundary(shard.index);
  if (lock(file, F_OFD_SETLK, F_WRLCK, start, boundary(shard.index + 1) - start)) return;
  throw Error({file.path().parent_path(), "is in use by another batch.", {"Wait for it, or choose another folder."}},
              ErrorCode::usage);
}

bool stillHasItsName(const File& file) {
  struct stat opened{}, named{};
  return fstat(file.descriptor(), &opened) == 0 && stat(file.path().c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

std::unique_ptr<File> holdSettingsFile(const fs::path& path, const std::string& text, Shard shard,
                                       const RequireReplaceable& requireReplaceable) {
  while (true) {
    // This makes an empty file in a new folder, which then belongs to whoever locks it first.
    auto file = std::make_unique<File>(path, File::Mode::update);
    lock(*file, F_OFD_SETLKW, F_WRLCK, decidingByte, 1);
    if (!stillHasItsName(*file)) continue;
    const std::string found = file->contents();
    if (found == text) {
      holdShare(*file, shard);
      lock(*file, F_OFD_SETLK, F_UNLCK, decidingByte, 1);
      return file;
    }
    if (!found.empty()) requireReplaceable(found);
    holdShare(*file, {});
    replaceFile(path, text);
  }
}

}  // namespace diptych::detail
