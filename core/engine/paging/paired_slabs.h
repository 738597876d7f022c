#pragma once

#include <span>

#include "core/data/job.h"
#include "core/engine/passes/pass.h"

namespace diptych {

class Engine;

namespace detail {

/// Hands over one or two passes on one grid in host memory, slab by slab in memory order, while the next slabs are
/// computed. The tiles reach `margin` cells beyond the slab. A single frame or wavelength serves for all.
void forEachPairedSlab(Engine& engine, std::vector<PassPtr> passes, int margin, const Job& job,
                       const std::function<void(const Region& slab, const Tiles& tiles)>& use);

/// One channel of a whole row of such a tile, exactly, with NaN for nodata.
void readRow(const Tile& tile, std::int64_t y, std::int64_t z, int channel, std::span<double> values);

}  // namespace detail

}  // namespace diptych
