#pragma once

#include <filesystem>

namespace diptych::detail {

/// True for a file that is read with another in its folder, such as a header or a world file, and is no input itself.
bool isSideCar(const std::filesystem::path& path);

}  // namespace diptych::detail
