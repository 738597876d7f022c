#pragma once

#include <vector>

#include "core/engine/passes/pass.h"

namespace diptych {

/// Each output channel is a weighted sum of the input's; `weights` is [output channel][input channel].
Pass mixPass(const Description& input, std::vector<float> weights);

/// Some of the input's channels, in any order.
Pass pickPass(const Description& input, const std::vector<int>& channels);

}  // namespace diptych
