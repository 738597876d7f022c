#include "core/io/storage/staging.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/file_switch.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

fs::path hiddenBeside(const fs::path& target, const std::string& suffix) {
  constexpr std::size_t longestName = 200;
  std::string name = target.filename();
  if (name.size() > longestName) name = std::to_string(std::hash<std::string>()(name));
  return target.parent_path() / ("." + name + suffix);
}

std::string nameOfOnesOwn() {
  thread_local std::random_device random;
  return std::to_string(std::uniform_int_distribution<std::uint64_t>()(random));
}

/// Each is renamed first, so that a writer on another host loses all of its files or none.
void clearLeftovers(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& leftover : std::vector<fs::path>(fs::directory_iterator(folder, ignored), {})) {
    const fs::path taken = folder / nameOfOnesOwn();
    fs::rename(leftover, taken, ignored);
    fs::remove_all(taken, ignored);
  }
}

}  // namespace

bool isProtected(const fs::path& path, const WriteOptions& options) {
  std::error_code ignored;
  return std::ranges::any_of(options.protectedFiles,
                             [&](const fs::path& input) { return fs::equivalent(path, input, ignored); });
}

void checkWritable(const fs::path& path, const WriteOptions& options) {
  std::error_code ignored;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (fs::is_directory(path, ignored) || !path.has_filename()) throw fileError(path, "is a folder.", {"Name a file."});
  if (!fs::is_directory(folder, ignored)) {
    throw fileError(path, "cannot be written: there is no folder '" + folder.string() + "'.", {"Create it first."});
  }
  if (fs::exists(fs::symlink_status(path, ignored))) {
    if (isProtected(path, options))
      throw fileError(path, "is an input, and is never replaced.", {"Choose another name."});
    if (!options.overwrite)
      throw fileError(path, "exists.", {"Choose another name, or pass --overwrite.", Remedy::Setting::overwrite});
    if (fs::is_other(path, ignored)) throw fileError(path, "is not an ordinary file.", {"Choose another name."});
  }
  if (access(folder.c_str(), W_OK) != 0) throw systemError(path, "written");
}

Staging::Staging(fs::path target, WriteOptions options)
    : target_(std::move(target)),
      folder_(hiddenBeside(target_, ".partial") / nameOfOnesOwn()),
      options_(std::move(options)) {
  checkWritable(target_, options_);
  const fs::path shared = folder_.parent_path();
  const bool fresh = mkdir(shared.c_str(), 0777) == 0;
  if (!fresh && errno != EEXIST) throw systemError(target_, "written");
  lock_ = open(shared.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock_ < 0) throw systemError(shared, "written");
  std::unique_ptr<int, void (*)(int*)> closer(&lock_, [](int* descriptor) { close(*descriptor); });
  // A file system without locks fails in another way, and is trusted.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw fileError(target_, "is already being written.", {"Give each output a name of its own."});
  if (!fresh) clearLeftovers(shared);
  if (mkdir(folder_.c_str(), 0777) != 0) throw systemError(target_, "written");
  std::ignore = closer.release();
}

Staging::~Staging() {
  std::error_code ignored;
  if (rmdir(folder_.c_str()) != 0) fs::remove_all(folder_, ignored);
  rmdir(folder_.parent_path().c_str());
  close(lock_);
}

std::string Staging::withFinalNames(const std::string& message) const {
  return join(split(message, (folder_.parent_path().filename() / folder_.filename() / "").string()), "");
}

Error Staging::withFinalNames(const Error& error) const {
  Message message = error.message();
  for (std::string* part : {&message.file, &message.cause}) *part = withFinalNames(*part);
  return {message, error.code()};
}

std::vector<std::string> Staging::sideCars() const {
  std::error_code failure;
  const fs::directory_iterator entries(folder_, failure);
  if (failure)
    throw fileError(target_, "has been taken over by another writer.", {"Give each output a name of its own."});
  std::vector<std::string> names;
  for (const auto& entry : entries) {
    if (entry.path().filename() != target_.filename()) names.push_back(entry.path().filename());
  }
  return names;
}

void Staging::check() const {
  checkWritable(target_, options_);
  for (const std::string& name : sideCars()) checkWritable(target_.parent_path() / name, options_);
}

void Staging::checkObsolete(const std::vector<std::string>& obsolete) const {
  for (const std::string& name : obsolete) {
    const bool isTargetsOwn = name.starts_with(target_.filename().string());
    if (!isTargetsOwn && !options_.overwrite) checkWritable(target_.parent_path() / name, options_);
  }
}

void Staging::commit(const std::vector<std::string>& obsolete) {
  check();
  const fs::path folder = target_.parent_path();
  std::vector<std::string> names = sideCars();
  names.push_back(target_.filename());
  const std::size_t staged = names.size();
  std::error_code ignored;
  const FileSwitch together(hiddenBeside(target_, ".switch"));
  const bool replaces = fs::exists(target_, ignored);
  if (replaces) together.settle();
  for (const std::string& name : obsolete) {
    const bool stays = std::ranges::count(names, name) > 0 || isProtected(folder / name, options_);
    if (!stays && fs::is_regular_file(folder / name, ignored)) names.push_back(name);
  }
  if ((replaces ? names.size() > 1 : names.size() > staged) && together.replace(names, folder_)) return;
  for (std::size_t i = 0; i < staged; ++i) moveFile(folder_ / names[i], folder / names[i]);
  for (std::size_t i = staged; i < names.size(); ++i) unlink((folder / names[i]).c_str());
}

}  // namespace diptych
