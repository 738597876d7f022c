#pragma once

#include "core/engine/passes/chain.h"
#include "kernels/reduce/survey.h"

// Reductions of a step's own input, or of a pass that its context has handed out, so that the key has them already.
// They are remembered. A chain without an engine gives placeholders.
namespace diptych::detail {

/// Of the colour channels together.
std::vector<std::int64_t> valueCountsOf(const Chain& chain, const PassPtr& values, const kernels::detail::Bins& bins);

/// As `kernels::detail::boundForeground`, over all frames and wavelengths.
kernels::Box foregroundOf(const Chain& chain, const PassPtr& values, const std::vector<float>& lows, bool eitherSide);

}  // namespace diptych::detail
