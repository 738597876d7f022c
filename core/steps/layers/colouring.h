#pragma once

#include <optional>
#include <string>

#include "core/steps/step_context.h"

namespace diptych::detail {

/// What is left empty is as the window has it by default.
struct ColourChoice {
  std::string map;
  std::optional<double> low, high;
};

/// 8-bit RGBA on the grid of some values.
Description colourProduct(const Description& values);

/// The one channel that is coloured, with a warning if there are others; or all those of a colour picture.
PassPtr shownChannels(StepContext& step, const PassPtr& values);

/// A pass, with its key, that colours `values`. An automatic range is that of `whole`, of which they may be a part.
PassPtr coloured(StepContext& step, const PassPtr& values, const PassPtr& whole, const ColourChoice& choice);

}  // namespace diptych::detail
