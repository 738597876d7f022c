#pragma once

#include "core/view/picture.h"

namespace diptych::detail {

/// Hides and recolours the pixels of labels, which have their usual colours so far.
void applyLook(const Patch& labels, int channel, const LabelLook& look, std::uint32_t* pixels);

/// One pixel for each cell, as the labels are filled in a slice: transparent where there is none, or a hidden one.
std::vector<std::uint32_t> labelPixels(const Patch& labels, int channel, const LabelLook& look);

/// The same for some labels of `data`.
std::vector<std::uint32_t> labelPixels(const Description& data, std::vector<float> labels, const LabelLook& look);

}  // namespace diptych::detail
