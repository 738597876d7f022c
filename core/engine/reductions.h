#pragma once

#include <vector>

#include "core/engine/inspect.h"
#include "core/engine/pass.h"

// What depends on all of a pass's values. Results are exact, the same for any page size, and remembered.
namespace diptych {

std::vector<Statistics> statisticsOf(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job);

/// Over the colour channels together, interpolated linearly between ranks. NaN if there are no values.
double percentileOf(Engine& engine, const PassPtr& pass, double percent, const Job& job);

/// Several channels as if they were one.
Statistics pooled(std::span<const Statistics> channels);

}  // namespace diptych
