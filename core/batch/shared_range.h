#pragma once

#include "core/run/export.h"

namespace diptych::detail {

/// The range of the whole result of which an output is one tile. Tiles that are stretched to it join.
Interval sharedRangeOf(Engine& engine, const Inputs& mosaic, const Output& tile, const Job& job);

}  // namespace diptych::detail
