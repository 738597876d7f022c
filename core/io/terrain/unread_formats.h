#pragma once

#include <filesystem>
#include <string>

#include "kernels/runtime/error.h"

// Files that are sound but that Diptych does not read, told apart from damaged ones.
namespace diptych::detail {

/// For a file that GDAL has just failed to open by `name`.
Error whyNotOpened(const std::string& name, const std::filesystem::path& path);

Error netCdfError(const std::filesystem::path& path);

}  // namespace diptych::detail
