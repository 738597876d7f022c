#include "core/engine/paging/cache_policy.h"

#include "core/engine/paging/pages.h"

namespace diptych::detail {
namespace {

/// The share of a cache that one lasting pass may take.
constexpr double largestLastingShare = 0.75;
/// A view that needs this share of an earlier pass takes all of it.
constexpr double wholeFromShare = 0.25;

Retention retentionIn(const TileCache& cache, Purpose purpose, const Pass& pass) {
  const bool fits =
      1. * pass.whole().cells() * pass.cellBytes() <= largestLastingShare * cache.capacity(Retention::lasting);
  return purpose != Purpose::sweep && fits ? Retention::lasting : Retention::brief;
}

}  // namespace

Caching cachingOf(EngineState& state, Purpose purpose, Standing standing, const Pass& pass, const Region& region) {
  if (purpose == Purpose::sweep && standing == Standing::asked) return {.keeps = false};
  const Retention retention = retentionIn(state.deviceCache(), purpose, pass);
  if (pass.source) return {.retention = retention, .takesWhole = isKeptWhole(state, pass)};
  if (standing == Standing::shown || (purpose == Purpose::reduction && standing == Standing::asked)) return {};
  const bool takesWhole = purpose == Purpose::view && standing == Standing::earlier && region != pass.whole() &&
                          region.cells() >= wholeFromShare * pass.whole().cells() &&
                          fitsOnePage(state, pass, pass.whole());
  return {.retention = retention, .takesWhole = takesWhole};
}

Retention retentionOfChunks(const EngineState& state, Purpose purpose, const Pass& source) {
  return retentionIn(state.hostCache, purpose, source);
}

}  // namespace diptych::detail
