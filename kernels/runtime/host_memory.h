#pragma once

#include <cstddef>
#include <filesystem>

namespace diptych::detail {

/// The machine's memory, or the less that a container, a cluster job or `ulimit -v` allows.
std::size_t hostMemoryBytes();

/// What `ulimit -v` left the process to map when this was first asked, or SIZE_MAX.
std::size_t addressSpaceBytes();

/// The tightest limit on this process's control group and those above it, or SIZE_MAX. `root` holds "proc" and "sys".
std::size_t controlGroupLimitBytes(const std::filesystem::path& root);

}  // namespace diptych::detail
