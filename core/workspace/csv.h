#pragma once

#include <string>

#include "core/workspace/measure.h"

// Measurements as comma-separated text with decimal points. A value that does not exist is an empty cell.
namespace diptych {

/// The columns that are there only if asked for.
struct RegionColumns {
  bool integral = false;
  bool ratioOfSums = false;
};

/// The line above the `regionRows` of any number of inputs.
std::string regionHeader(const RegionColumns& columns = {});
std::string regionRows(const std::string& inputName, const RegionTable& table, const RegionColumns& columns = {});

std::string toCsv(const Profile& profile);

}  // namespace diptych
