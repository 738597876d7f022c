#pragma once

#include <vector>

#include "core/engine/passes/pass.h"

namespace diptych {

/// Each output channel is a weighted sum of the input's; `weights` is [output channel][input channel].
Pass mixPass(const Description& input, std::vector<float> weights);

/// Some of the input's channels, in any order.
Pass pickPass(const Description& input, const std::vector<int>& channels);

namespace detail {
/// True if its tiles are in a type that a float cannot hold, as they are until something is computed from them.
bool holdsWideValues(const Pass& pass);
/// As `pickPass`, but keeps such values.
Pass exactPickPass(const Pass& values, const Description& input, const std::vector<int>& channels);
PassPtr channelOf(const PassPtr& values, int channel);
/// The channels of passes on one grid, in turn.
PassPtr joinedChannels(Key key, std::vector<PassPtr> parts, const Description& output);
}  // namespace detail

}  // namespace diptych
