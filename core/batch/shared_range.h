#pragma once

#include "core/run/export.h"

namespace diptych::detail {

/// For a tile of a mosaic: if its format stretches values to 8 bits, the range of the whole result, so that the tiles
/// join.
std::optional<Interval> sharedRangeOf(Engine& engine, const Inputs& mosaic, const Output& tile, const Job& job);

}  // namespace diptych::detail
