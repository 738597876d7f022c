#pragma once

#include "core/engine/passes/chain.h"
#include "kernels/terrain/viewshed.h"

namespace diptych::detail {

/// Of the chain's values. The key must stand for the observer, and the output be bytes with nodata 255.
PassPtr viewshedPass(const Chain& chain, Key key, const Description& output, const kernels::detail::Observer& observer);

}  // namespace diptych::detail
