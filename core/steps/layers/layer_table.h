#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/engine/passes/chain.h"
#include "core/steps/layers/placing.h"

namespace diptych::detail {

/// An input, or the steps so far on some branch of a recipe.
struct Branch {
  Chain chain;
  Placing placing;
};

/// The layers that a plan has so far.
class LayerTable {
 public:
  struct Entry {
    std::string name;
    Branch branch;
    std::optional<std::size_t> step;  ///< The one that made it, unless it is an input.
  };

  /// Throws a usage error if the name is taken.
  void add(const std::string& name, Branch branch, std::optional<std::size_t> step = {});
  /// As a step on the branch `current` sees it, with which the labels have moved. Throws a usage error that suggests
  /// the nearest name.
  Branch find(const std::string& name, const Branch& current) const;

  const std::vector<Entry>& entries() const { return entries_; }
  std::vector<std::string> names() const;

  std::set<std::string> warned;  ///< What has been said of the layers, which is not said again.

 private:
  std::vector<Entry> entries_;
};

/// Throws a usage error if a recipe uses a name that neither it nor `names` has, or gives one twice. This needs no
/// data, so work on many inputs can fail once, before it starts.
void requireLayers(const Recipe& recipe, std::vector<std::string> names);

}  // namespace diptych::detail
