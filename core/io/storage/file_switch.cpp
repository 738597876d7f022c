#include "core/io/storage/file_switch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "core/io/storage/file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

bool linkIfThere(const fs::path& file, const fs::path& name) {
  return linkat(AT_FDCWD, file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0 || errno == ENOENT;
}

}  // namespace

void moveFile(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw systemError(to, "written");
}

bool FileSwitch::prepare(const std::vector<std::string>& names, const fs::path& from) const {
  for (const char* folder : {"", "old", "new", "links"}) {
    if (mkdir((work_ / folder).c_str(), 0777) != 0) return false;
  }
  const auto prepareOne = [&](const std::string& name) {
    return linkIfThere(work_.parent_path() / name, work_ / "old" / name) &&
           linkIfThere(from / name, work_ / "new" / name) &&
           symlink(linkFor(name).c_str(), (work_ / "links" / name).c_str()) == 0;
  };
  return symlink("old", (work_ / "now").c_str()) == 0 && symlink("new", (work_ / "next").c_str()) == 0 &&
         std::ranges::all_of(names, prepareOne);
}

bool FileSwitch::replace(const std::vector<std::string>& names, const fs::path& from) const {
  const bool possible = prepare(names, from);
  try {
    if (possible) {
      for (const std::string& name : names) moveFile(work_ / "links" / name, work_.parent_path() / name);
      moveFile(work_ / "next", work_ / "now");
    }
  } catch (const Error&) {
    settle();
    throw;
  }
  settle();
  return possible;
}

void FileSwitch::settle() const {
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(work_, ignored))) return;
  std::vector<fs::path> names;
  for (const char* side : {"old", "new"}) {
    for (const auto& entry : fs::directory_iterator(work_ / side, ignored)) names.push_back(entry.path().filename());
  }
  for (const fs::path& name : names) {
    const fs::path file = work_.parent_path() / name;
    if (fs::read_symlink(file, ignored) != linkFor(name)) continue;
    if (fs::exists(file)) {
      moveFile(work_ / "now" / name, file);
    } else {
      fs::remove(file);
    }
  }
  fs::remove_all(work_, ignored);
}

}  // namespace diptych
