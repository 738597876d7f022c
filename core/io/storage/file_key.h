#pragma once

#include <filesystem>

#include "core/data/key.h"

namespace diptych::detail {

/// Changes when the file does, or when it comes or goes.
Key keyOfFile(const std::filesystem::path& path);

}  // namespace diptych::detail
