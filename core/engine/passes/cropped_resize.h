#pragma once

#include "core/engine/passes/cell_map.h"

namespace diptych::detail {

/// The cells of a source that a map only cuts out, if that is all that it does.
std::optional<Region> cellsCutOut(const CellMap& map, const Description& source, const Grid& output);

/// The triangle filter of a window, which sees no cell beyond it, without a copy of the window in between.
PassPtr triangleWithin(Key key, const PassPtr& source, const Region& window, const Affine& toWindow,
                       const Description& output);

}  // namespace diptych::detail
