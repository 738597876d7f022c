#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// Takes one frame and wavelength of each input, in their order.
using CombiningKernel =
    std::function<void(Stream&, std::span<const kernels::View> inputs, const kernels::View& output)>;

/// A pass, without its key, of inputs that all lie on the grid of `output`. It has their frames and wavelengths, where
/// one serves for all; other counts that differ are a usage error. The views reach `margin` cells beyond the output,
/// as far as the grid goes.
Pass combiningPass(std::vector<PassPtr> inputs, Description output, CombiningKernel kernel,
                   const std::array<std::int64_t, 3>& margin = {});

/// For a pass that only copies values: plain floats, unless they are labels or more than a float holds.
Encoding losslessEncoding(const Description& output);

}  // namespace diptych::detail
