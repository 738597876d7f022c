#pragma once

#include <vector>

#include "core/data/dataset.h"
#include "core/data/job.h"
#include "core/data/statistics.h"
#include "core/recipe/recipe.h"

namespace diptych {

class Engine;

/// Exact statistics per channel of a recipe's whole result. An empty recipe gives the input's.
std::vector<Statistics> measure(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job = {});

}  // namespace diptych
