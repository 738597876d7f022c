#pragma once

#include <functional>
#include <vector>

#include "core/engine/passes/pass.h"

namespace diptych {

/// A box of positions, in cells.
struct Bounds {
  Vec3 low, high;

  static Bounds of(const Region& region);
  Bounds mapped(const Affine& map) const;
  Bounds grown(Vec3 by) const { return {low - by, high + by}; }
};

/// A part of a map that is not affine.
struct BendStage {
  kernels::Bend bend;  ///< Its maps and its field's view are filled in at each launch.
  Affine toLocal;
  PassPtr field;
  /// A safe bound on where positions within some bounds go.
  std::function<Bounds(const Bounds&)> reach;
  Affine then;
};

/// Maps the cells of an output to positions in a source, through any number of geometric steps.
class CellMap {
 public:
  /// A later step of the recipe is an earlier part of the map. Affine neighbours fold into one matrix.
  void prepend(const Affine& outputToInput);
  void prepend(BendStage stage);

  const Affine& first() const { return first_; }
  const std::vector<BendStage>& bends() const { return bends_; }

  /// The bounds on entering a bend; or, for the number of bends, in the source.
  Bounds boundsBefore(std::size_t bend, const Region& output) const;
  Bounds sourceBounds(const Region& output) const { return boundsBefore(bends_.size(), output); }
  /// The affine parts alone.
  Affine withoutBends() const;
  /// True if every cell comes from the centre of a cell, so that nothing needs interpolating.
  bool landsOnCells() const;

 private:
  Affine first_;
  std::vector<BendStage> bends_;
};

kernels::IndexMap toIndexMap(const Affine& map);

}  // namespace diptych
