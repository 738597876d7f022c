#pragma once

#include <filesystem>
#include <vector>

#include "core/data/warnings.h"

namespace diptych::detail {

/// From a row of numbers whose middle one is at time 0, padded or trimmed to what `Acquisition` holds.
std::vector<double> readImpulseResponse(const std::filesystem::path& path, std::int64_t samples, Warnings& warnings);

}  // namespace diptych::detail
