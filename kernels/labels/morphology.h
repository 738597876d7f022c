#pragma once

#include "kernels/filter/local.h"

namespace diptych::kernels::detail {

/// Gives each cell of the background the nearest label within a ball, and the lowest of several as near; or clears each
/// cell that has another label or the background within it. Nodata neither spreads nor erodes, and stays.
/// `input` is one channel, and holds the ball around the output's box as far as the grid goes.
void morphLabels(Stream& stream, const View& input, const View& output, const Ball& ball, bool dilates);

}  // namespace diptych::kernels::detail
