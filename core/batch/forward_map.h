#pragma once

#include "core/run/input_map.h"
#include "core/run/plan.h"

namespace diptych::detail {

/// Where the content at a position of a plan's input ends up. Steps only know the way back, so this inverts that.
class ForwardMap {
 public:
  /// Throws a usage error if some step has no way forward.
  ForwardMap(Engine& engine, const Plan& plan, const Job& job);

  bool isAffine() const { return !bends_.memory; }
  /// Whole indices are the centres of cells. Beyond the result, bends go on as at its edge.
  Vec3 operator()(Vec3 inputIndex) const;
  /// What is left of a box of the input by the cuts on the way, if anything.
  std::optional<Bounds> surviving(Bounds box) const;

 private:
  Vec3 backward(Vec3 outputIndex) const;
  Vec3 backwardOfCell(const Index& cell) const;
  Vec3 solvedFrom(Vec3 guess, Vec3 inputIndex) const;
  Vec3 nearestCellTo(Vec3 inputIndex) const;

  std::vector<Cut> cuts_;
  Affine affine_, inverse_;
  Tile bends_;  ///< For each cell of the result, where it comes from less where it is.
};

}  // namespace diptych::detail
