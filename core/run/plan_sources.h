#pragma once

#include <map>
#include <string>

#include "core/engine/passes/pass.h"
#include "core/recipe/recipe.h"
#include "core/steps/layers/placing.h"

namespace diptych {

class Engine;

namespace detail {

/// The inputs of a plan as passes.
struct PlanSources {
  struct Layer {
    PassPtr pass;
    Placing placing;
  };

  PassPtr image, labels;
  std::map<std::string, Layer> layers;
  Placing placing;  ///< Of the image.
  std::int64_t coarseness = 1;
};

/// A layer with no place of its own takes the input's, if it has the same size. Throws for a wrong name, and for labels
/// on other cells unless `sampling` aligns them.
PlanSources sourcesOf(const Inputs& inputs, const Sampling& sampling);
/// With cells `factor` times as long in x and y as the input's.
PlanSources coarsened(Engine& engine, PlanSources sources, std::int64_t factor);

}  // namespace detail

}  // namespace diptych
