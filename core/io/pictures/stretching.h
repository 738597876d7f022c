#pragma once

#include <filesystem>

#include "core/data/description.h"

namespace diptych::detail {

/// True if the format that a name asks for cannot hold the values, and stretches their range to 0..255.
bool isStretchedIn(const std::filesystem::path& path, const Description& data);

}  // namespace diptych::detail
