#pragma once

#include "core/data/job.h"
#include "core/data/statistics.h"
#include "core/engine/passes/pass.h"

namespace diptych {

class Engine;

namespace detail {

/// In double precision throughout, for values that floats round, or whose spread is lost beside their size.
std::vector<Statistics> exactStatistics(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job);

}  // namespace detail

}  // namespace diptych
