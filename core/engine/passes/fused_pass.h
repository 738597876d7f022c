#pragma once

#include <functional>
#include <vector>

#include "core/engine/passes/cell_map.h"

namespace diptych {

/// Gives a pointwise operation for the up to four channels from a first one.
using PointOpFor = std::function<kernels::PointOp(int firstChannel)>;

/// A run of geometric steps and the pointwise steps after it.
struct Fusion {
  CellMap map;
  kernels::WarpOutput produces = kernels::WarpOutput::values;
  kernels::Sampler sampler;  ///< Its source and size are filled in at each launch.
  std::vector<PointOpFor> ops;
  std::vector<float> fills;  ///< One for each channel, in place of the sampler's. It sets the channels `apart`.
  bool apart = false;        ///< Each channel has a task of its own, so `ops` give one for each and cannot mix them.
};

/// One kernel that samples `input` once. Labels keep their encoding, and values become plain floats.
PassPtr fusedPass(Key key, const PassPtr& input, const Description& output, Fusion fusion);

/// Where each cell of `output` comes from in `input`: source minus output position, in world units.
PassPtr displacementPass(Key key, const Grid& input, const Grid& output, const CellMap& map);

/// True if some cell of the output may find the border's constant.
bool reachesOutside(const Fusion& fusion, const Grid& input, const Region& output);

}  // namespace diptych
