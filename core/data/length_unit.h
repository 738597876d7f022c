#pragma once

#include <optional>
#include <string>

namespace diptych {

/// Of a name such as "mm", "Meters" or "micron"; nothing for any other word.
std::optional<double> millimetresPerUnit(const std::string& name);

}  // namespace diptych
