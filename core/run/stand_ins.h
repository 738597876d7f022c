#pragma once

#include "core/data/key.h"
#include "core/run/preview.h"

// Some steps take the CPU a second or more. A preview starts with the quick ones that their types name in their place.
namespace diptych::detail {

class StandIns {
 public:
  StandIns(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<ViewRequest>& requests);

  /// False on a GPU, and once the slow steps have been computed for the requests' frames and wavelengths.
  bool areWanted() const;
  void noteComputed() const;

  static Recipe within(Recipe recipe);

 private:
  Engine& engine_;
  std::optional<Key> key_;
};

}  // namespace diptych::detail
