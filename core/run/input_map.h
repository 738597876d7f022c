#pragma once

#include "core/engine/passes/cell_map.h"

namespace diptych::detail {

/// A grid that the values were put on between two runs of geometric steps. What lay outside it is gone.
struct Cut {
  Affine toInput;
  std::array<std::int64_t, 3> size;
};

/// From the cells of a result to those of the input.
struct InputMap {
  CellMap map;
  std::vector<Cut> cuts;  ///< Those before any bend.
};

}  // namespace diptych::detail
