#pragma once

#include <cstdint>
#include <vector>

#include "core/data/dataset.h"
#include "core/jobs/job.h"
#include "core/recipe/recipe.h"

namespace diptych {

class Engine;

/// Of one channel, over its valid cells. All but the count are NaN if there are none.
struct Statistics {
  std::int64_t count = 0;
  double minimum = 0, maximum = 0, mean = 0;
  double deviation = 0;  ///< Of the population.
};

/// Exact statistics per channel of a recipe's whole result. An empty recipe gives the input's.
std::vector<Statistics> measure(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job = {});

}  // namespace diptych
