#pragma once

#include "core/run/outline.h"

namespace diptych::detail {

/// The image that a recipe's labels were made from.
struct LabelSource {
  Recipe recipe;         ///< The same steps, with a name for that image if it had none.
  std::string layer;     ///< That name.
  std::string measured;  ///< The layer whose values describe the objects best: the input, if it lies on their cells.
};

/// Nothing unless the result is labels that a step made, and that still lie where the image does.
std::optional<LabelSource> sourceOfLabels(const Outline& outline, const Recipe& recipe);

/// What such labels are shown over: that image or, if terrain steps made them, a hillshade of their heights. Its steps
/// come after the recipe's own.
std::optional<LabelSource> underlayOfLabels(const Outline& outline, const Recipe& recipe);

}  // namespace diptych::detail
