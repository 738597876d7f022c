#pragma once

#include "core/feed/tensor.h"
#include "core/io/open.h"

namespace diptych::detail {

/// What an array does not say of itself.
struct ArrayOptions {
  OpenOptions open;
  std::string axes;             ///< Letters of "twzyxc", the slowest first. With none they are guessed, as for a .npy.
  std::vector<double> spacing;  ///< These two are in x, y, z order, and may be empty.
  std::vector<double> origin;   ///< The centre of the first cell; of a map, its north-western corner.
};

/// A dataset over another program's array, whose `axes` need not be set. The values are used where they lie, and must
/// outlive it. Only those that are in another order or type than a tile's are copied, as they are needed.
Dataset datasetOver(Tensor array, const ArrayOptions& options);

}  // namespace diptych::detail
