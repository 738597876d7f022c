#pragma once

#include "core/steps/layers/colour_key.h"
#include "core/view/frame.h"

// What the colours of a frame mean, in full, for the legend of a figure.
namespace diptych::detail {

/// More labels than this without names are objects, whose colours only tell them apart.
constexpr std::size_t mostNumberedLabels = 16;

/// The keys of a side's picture, and of the labels on it that are in sight. Steps that painted the picture give its
/// keys, unless a later one has changed their colours. `frame` is final. `furtherLabels` are in sight elsewhere.
std::vector<ColourKey> keysOf(Engine& engine, const Inputs& inputs, const Frame& frame, Side side, double labelOpacity,
                              const std::set<float>& furtherLabels = {}, const Job& job = {});

}  // namespace diptych::detail
