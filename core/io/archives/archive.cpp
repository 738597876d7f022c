#include "core/io/archives/archive.h"

#include <mutex>

#include "core/io/storage/file.h"

namespace diptych::detail {
namespace fs = std::filesystem;

fs::path archiveFileOf(const fs::path& path) {
  std::error_code ignored;
  const std::string extension = extensionOf(path);
  const bool isNamedSo = extension == ".tar" || extension == ".mdb" || extension == ".lmdb";
  if (isNamedSo && fs::is_regular_file(path, ignored)) return path;
  return fs::is_regular_file(path / "data.mdb", ignored) ? path / "data.mdb" : fs::path();
}

std::shared_ptr<const Archive> openArchive(const fs::path& file) {
  struct Known {
    std::mutex opening;
    std::pair<std::uintmax_t, fs::file_time_type> stamp;
    std::shared_ptr<const Archive> archive;
  };
  static std::mutex mutex;
  static std::map<std::string, Known> all;
  std::unique_lock finding(mutex);
  Known& known = all[fs::absolute(file)];
  finding.unlock();

  std::error_code ignored;
  const std::pair stamp(fs::file_size(file, ignored), fs::last_write_time(file, ignored));
  const std::scoped_lock lock(known.opening);
  if (!known.archive || known.stamp != stamp) {
    known.archive = extensionOf(file) == ".tar" ? openTar(file) : openLmdb(file);
    known.stamp = stamp;
  }
  return known.archive;
}

std::optional<Record> findRecord(const fs::path& path) {
  std::error_code ignored;
  fs::path container = path.parent_path();
  while (container.has_relative_path() && !fs::exists(container, ignored)) container = container.parent_path();
  const fs::path file = container.empty() ? container : archiveFileOf(container);
  if (file.empty()) return std::nullopt;
  const Record record{file, openArchive(file), path.lexically_relative(container)};
  return record.archive->holds(record.name) ? std::optional(record) : std::nullopt;
}

std::optional<std::int64_t> classOfRecord(const fs::path& path) {
  const std::optional<Record> record = findRecord(path);
  return record ? record->archive->classOf(record->name) : std::nullopt;
}

}  // namespace diptych::detail
