#pragma once

#include <vector>

namespace diptych::kernels::detail {

/// The squared magnitudes of a complex image convolved with itself, in no stated order or scale. The image is two
/// planes on the host: its real parts, and then its imaginary ones.
std::vector<float> selfConvolutionPower(const float* planes, int width, int height);

}  // namespace diptych::kernels::detail
