#pragma once

#include <map>

#include "core/data/job.h"
#include "core/engine/passes/pass.h"
#include "core/run/outline.h"

namespace diptych {

class Engine;

namespace detail {
struct InputMap;
}

/// A recipe as passes, with its draws made and its reductions done.
struct Plan {
  PassPtr input, inputLabels;
  PassPtr image;  ///< Not yet `rounded`.
  PassPtr labels;
  std::function<PassPtr()> displacement;
  Description output;
  std::vector<StepOutcome> steps;
  Recipe record;  ///< Gives the same values with nothing left to chance or to search.
  std::string error;
  Message mistake;  ///< The fields of `error`.
  std::vector<LayerOutline> layers;
  /// The layers that the plan was asked to show, each as the plan of a recipe that ends with it.
  std::map<std::string, std::shared_ptr<const Plan>> shown;
  /// From the result's cells to the input's. Throws a usage error that names the step after which there is none.
  std::function<detail::InputMap()> mapToInput;
};

/// Throws for a wrong recipe.
Plan makePlan(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job = {},
              std::optional<ValueType> outputType = {});

/// The same passes with placeholders for their reductions: for sizing up, never for evaluating. A wrong step is noted
/// and passed over.
Plan sketchPlan(const Inputs& inputs, const Recipe& recipe);

/// An approximation on the input coarsened by `factor` in x and y.
Plan makeCoarsePlan(Engine& engine, const Inputs& inputs, const Recipe& recipe, std::int64_t factor, const Job& job);

namespace detail {

/// The three above, for views of some layers besides the result. Without an engine it is a sketch.
Plan planShowing(Engine* engine, const Inputs& inputs, const Recipe& recipe, const std::vector<std::string>& shown,
                 const Job& job = {}, std::int64_t coarseness = 1);

}  // namespace detail

}  // namespace diptych
