#pragma once

#include <optional>
#include <vector>

#include "core/engine/engine_state.h"
#include "core/engine/passes/pass.h"

namespace diptych {

/// Where a region may be cut.
struct Lattice {
  Index step{1, 1, 1, 1, 1};
  bool binding = false;  ///< Otherwise it gives way when memory is short.
  Index origin{};
};

/// Halves a region until each page, with all that any of the passes needs for it, fits the budget and is brief.
/// Neighbouring pages follow each other.
std::vector<Region> splitIntoPages(const EngineState& state, const std::vector<PassPtr>& passes, const Region& region,
                                   const Lattice& lattice = {});

/// The two parts of a region that need the least memory, if it can be cut at all.
std::optional<std::pair<Region, Region>> halve(const EngineState& state, const Pass& pass, const Region& region,
                                               const Lattice& lattice);

/// Of a region and all that it needs.
double workingBytes(const EngineState& state, const Pass& pass, const Region& region);
bool fitsOnePage(const EngineState& state, const Pass& pass, const Region& region);

/// True if a GPU takes all of this source at once and keeps it, whatever part is asked for.
bool isKeptWhole(const EngineState& state, const Pass& pass);

/// A rough guess at the time that a region still takes, given what is cached.
double estimateSeconds(EngineState& state, const Pass& pass, const Region& region);

namespace detail {

/// The work of computing a pass page by page, margins and all, over that of computing it at once. Infinite if no page
/// fits the budget.
double repetitionInPages(const EngineState& state, const Pass& pass);

}  // namespace detail

}  // namespace diptych
