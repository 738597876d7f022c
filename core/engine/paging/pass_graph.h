#pragma once

#include <functional>
#include <vector>

#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// A pass and all that it rests on, each once however many paths lead to it.
class PassGraph {
 public:
  explicit PassGraph(const Pass& result);

  /// Each comes before its inputs.
  const std::vector<const Pass*>& passes() const { return passes_; }

  struct Need {
    const Pass* pass;
    Region region;
    int uses = 1;  ///< How many requests it serves.
  };
  /// What is computed for a region of the result. Requests that lie together become one. Nothing is asked of the
  /// inputs of what `isAtHand`; and of frames that are fetched a few at a time, only the first few.
  std::vector<Need> needs(const Region& region, const std::function<bool(const Need&)>& isAtHand = {}) const;

 private:
  std::vector<const Pass*> passes_;
  std::vector<std::vector<std::size_t>> inputs_;  ///< Of each pass, as places in `passes_`.
};

/// False for one line of passes, where nothing can be needed twice.
bool hasBranches(const Pass& result);

}  // namespace diptych::detail
