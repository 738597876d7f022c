#pragma once

#include <functional>
#include <stop_token>

#include "core/engine/engine_state.h"
#include "core/engine/passes/pass.h"

namespace diptych {

/// A region of a source pass in host memory. Files are decoded in parallel, in chunks of whole blocks, and the chunks
/// are cached, so that pages whose margins overlap decode nothing twice. `allocate` is asked only if chunks must be
/// joined.
Tile readSource(EngineState& state, const Pass& pass, const Region& region, Retention retention, std::stop_token stop,
                const std::function<Buffer(std::size_t)>& allocate);

/// The share of a region that would have to be decoded, from 0 to 1.
double unreadShare(EngineState& state, const Pass& pass, const Region& region);

namespace detail {

/// Those of all the chunks that a region touches.
double cellsDecodedFor(const EngineState& state, const Pass& pass, const Region& region);

}  // namespace detail

}  // namespace diptych
