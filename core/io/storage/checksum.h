#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace diptych::detail {

/// The CRC-32 of some files' bytes, one after another.
std::uint32_t checksumOf(const std::vector<std::filesystem::path>& files);

}  // namespace diptych::detail
