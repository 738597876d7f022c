#pragma once

#include <string>

#include "core/workspace/measure.h"

// Measurements as comma-separated text with decimal points. A value that does not exist is an empty cell.
namespace diptych {

/// The line above the `regionRows` of any number of inputs.
std::string regionHeader();
std::string regionRows(const std::string& inputName, const RegionTable& table);

std::string toCsv(const Profile& profile);

}  // namespace diptych
