#pragma once

#include "core/engine/paging/pages.h"

namespace diptych::detail {

/// The same values, for a sweep over a region. Where the blocks under one page overflow the cache, as wide strips do
/// under a row of tiles, each page would decode them again; such a source is first copied into a store.
PassPtr withRestagedSources(Engine& engine, const PassPtr& pass, const Region& region, const Lattice& lattice);

}  // namespace diptych::detail
