#pragma once

#include <array>
#include <vector>

namespace diptych::kernels::detail {

using Points = std::vector<std::array<double, 3>>;

/// From each of some points to the nearest of others, on the CPU.
std::vector<double> distancesToNearest(const Points& from, Points to);

}  // namespace diptych::kernels::detail
