#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/job.h"
#include "core/data/warnings.h"
#include "core/recipe/recipe.h"

namespace diptych {

class Engine;

struct SampleRequest {
  Inputs inputs;
  Recipe recipe;
  std::optional<ValueType> type;
};

/// In host memory, with the values and the description that an export would write.
struct SampleResult {
  Dataset image;
  std::optional<Dataset> labels;
  Recipe record;
  Warnings warnings;
  std::string error;  ///< A bad sample has only this, and does not stop the others.
  Message failure;    ///< The fields of `error`.
};

/// Computes many small results, with one launch for the last pass of all that fit in a page together.
std::vector<SampleResult> computeSamples(Engine& engine, std::span<const SampleRequest> requests, const Job& job = {});

}  // namespace diptych
