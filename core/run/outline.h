#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/recipe/recipe.h"
#include "core/steps/outcome.h"

namespace diptych {

/// An input or a named result.
struct LayerOutline {
  std::string name;
  Description description;
  std::optional<std::size_t> step;  ///< The one that makes it, unless it is an input.
};

struct Outline {
  std::vector<StepOutcome> steps;  ///< One per step of the recipe.
  Description output;
  std::string error;  ///< The first of the steps' errors, or one about the inputs.
  Message mistake;    ///< The fields of `error`.
  /// `input`, `labels` if there are any, the other inputs, and then the named results in order.
  std::vector<LayerOutline> layers;
};

/// Follows a recipe without reading or computing anything, so it is safe on the interface thread. It does not throw:
/// a wrong step gets an error and is passed over. What depends on the values (a found box) is a placeholder.
Outline outline(const Inputs& inputs, const Recipe& recipe);

/// Every file that the inputs and their steps read, none of which an output may replace.
std::vector<std::filesystem::path> filesRead(const Inputs& inputs, const std::vector<StepOutcome>& steps = {});

}  // namespace diptych
