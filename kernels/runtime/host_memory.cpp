#include "kernels/runtime/host_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

std::size_t limitIn(const fs::path& group) {
  std::size_t tightest = SIZE_MAX;
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(group / name) >> limit) tightest = std::min(tightest, limit);
  }
  return tightest;
}

std::size_t limitAlong(fs::path group, const fs::path& path) {
  std::size_t tightest = limitIn(group);
  for (const fs::path& name : path.relative_path()) tightest = std::min(tightest, limitIn(group /= name));
  return tightest;
}

}  // namespace

std::size_t controlGroupLimitBytes(const fs::path& root) {
  std::size_t tightest = SIZE_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  // Version 2 has one line with no controller, and version 1 a line for each.
  for (std::string id, controller, path;
       std::getline(groups, id, ':') && std::getline(groups, controller, ':') && std::getline(groups, path);) {
    if (controller.empty() || controller.find("memory") != std::string::npos)
      tightest = std::min(tightest, limitAlong(root / "sys/fs/cgroup" / controller, path));
  }
  return tightest;
}

std::size_t addressSpaceBytes() {
  static const std::size_t bytes = [] {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    std::size_t mappedPages = 0;
    std::ifstream("/proc/self/statm") >> mappedPages;
    return limit.rlim_cur - std::min(limit.rlim_cur, mappedPages * sysconf(_SC_PAGE_SIZE));
  }();
  return bytes;
}

std::size_t hostMemoryBytes() {
  static const std::size_t bytes =
      std::min<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE), controlGroupLimitBytes("/"));
  return std::min(bytes, addressSpaceBytes());
}

}  // namespace diptych::detail
