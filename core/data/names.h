#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych {

/// The enumerator that has a name in `names`, which are in the enumeration's order. `what` is for the error.
template <class Enum>
Enum parseName(const std::string& name, const std::vector<std::string>& names, const std::string& what) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw usageError("unknown " + what + " '" + name + "'; use one of " + join(names, ", ") + ".");
  }
  return static_cast<Enum>(found - names.begin());
}

}  // namespace diptych
