#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace diptych::test {

/// Compiles German numbers into a folder, since a machine may have no such locale, and returns the NAME=VALUE settings
/// that choose them. Throws unless `printf` then writes a decimal comma.
std::vector<std::string> decimalCommaSettings(const std::filesystem::path& folder);

}  // namespace diptych::test
