#pragma once

#include "core/view/solid.h"

namespace diptych::detail {

/// In lengths from `middle`. `labels` may be null. They tint the voxels, and from half opacity on hide all others more
/// and more.
Voxels toVoxels(const Patch& values, const Patch* labels, const Legend& legend, const LabelLook& look,
                double labelOpacity, Vec3 middle);

/// Those that a patch holds.
std::set<float> labelsIn(const Patch& labels, int channel);

}  // namespace diptych::detail
