#pragma once

#include <filesystem>
#include <vector>

#include "core/data/geometry.h"

namespace diptych {

/// In millimetres, from a table of x, y and perhaps z. Throws a file error where its headings leave a doubt.
std::vector<Vec3> readDetectors(const std::filesystem::path& path);

}  // namespace diptych
