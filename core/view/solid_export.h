#pragma once

#include "core/view/frame.h"

namespace diptych::detail {

/// What is asked for to get a side's labels: its own values, or those that came with the input. Nothing if it has none.
std::optional<Layer> labelsOfSide(const Inputs& inputs, const Description& shown, const std::string& layer);

/// The surfaces of the labels that after shows, from all their cells, in the world's coordinates. Throws `Error` if
/// there are none, or more cells than `hostBytes` hold; 0 stands for the usual share of the memory.
std::string labelsAsStl(Engine& engine, const Inputs& inputs, const FrameRequest& request, std::size_t hostBytes,
                        const Job& job = {});

}  // namespace diptych::detail
