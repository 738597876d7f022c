#pragma once

#include <functional>

#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// True for a file of plain integers in one channel that is taken for a picture or a volume.
bool mayBeLabels(const Pass& pass);
/// True if some slices hold few values, in large patches. `read` gives a region as a dense tile on the host.
bool looksLikeLabels(const Description& data, const std::function<Tile(const Region&)>& read);

}  // namespace diptych::detail
