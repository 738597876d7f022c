#pragma once

#include <functional>

#include "core/engine/passes/pass.h"

namespace diptych::detail {

/// Makes a pass with a key from some values.
using Mixing = std::function<PassPtr(Key, const PassPtr&)>;

/// What `mix` makes of a source, with each cell's colours counting by its opacity if it has one. With `keepsOpacity`
/// the result is on the source's grid, and takes the source's opacity unmixed.
PassPtr byOpacity(Key key, const PassPtr& source, const Mixing& mix, bool keepsOpacity = false);

/// A constant cell, as `mix` sees it.
std::vector<float> premultiplied(std::vector<float> cell, const Description& source);

}  // namespace diptych::detail
