#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/data/key.h"

namespace diptych::detail {

/// Statistics and percentiles as plain numbers, by their keys: what one process hands to another.
using KnownReductions = std::map<std::uint64_t, std::vector<double>>;

/// While `work` runs, the reductions that this thread asks for come from `known`, or are added to it.
void withKnownReductions(KnownReductions& known, const std::function<void()>& work);

/// For the reductions themselves.
std::vector<double> knownOrFound(Key key, const std::function<std::vector<double>()>& find);

}  // namespace diptych::detail
