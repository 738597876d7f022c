#pragma once

#include <cstddef>
#include <filesystem>

namespace diptych::detail {

/// The machine's memory, or the less that a container or a cluster job is allowed.
std::size_t hostMemoryBytes();

/// The tightest limit on this process's control group and those above it, or SIZE_MAX. `root` holds "proc" and "sys".
std::size_t controlGroupLimitBytes(const std::filesystem::path& root);

}  // namespace diptych::detail
