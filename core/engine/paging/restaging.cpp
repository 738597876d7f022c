#include "core/engine/paging/restaging.h"

#include <map>
#include <set>

#include "core/engine/paging/pass_graph.h"
#include "core/engine/paging/source_reader.h"
#include "core/engine/passes/whole_raster.h"

namespace diptych::detail {
namespace {

/// The chunks under a page stay for its neighbours if they take at most this share of the cache.
constexpr double lastingCacheShare = 0.75;
/// A copy costs about as much as decoding a source this many times.
constexpr double mostDecodings = 3;

std::set<Key> sourcesDecodedOften(const EngineState& state, const PassPtr& pass, const Region& region,
                                  const Lattice& lattice) {
  const PassGraph graph(*pass);
  std::map<const Pass*, double> decodings;
  for (const Region& page : splitIntoPages(state, {pass}, region, lattice)) {
    for (const auto& [source, needed, uses] : graph.needs(page)) {
      if (!source->source || source->source->access() == Access::whole) continue;
      if (dynamic_cast<const Store*>(source->source.get()) != nullptr) continue;
      const double cells = cellsDecodedFor(state, *source, needed);
      if (cells * source->cellBytes() > lastingCacheShare * state.hostCache.capacity(Retention::brief))
        decodings[source] += cells / source->whole().cells();
    }
  }
  std::set<Key> keys;
  for (const auto& [source, times] : decodings) {
    // In a store of the same blocks it would be read as often.
    if (times > mostDecodings && source->source->block()[xAxis] > storeBlockWidth) keys.insert(source->key);
  }
  return keys;
}

PassPtr restaged(Engine& engine, const PassPtr& pass, const std::set<Key>& sources, std::map<Key, PassPtr>& done) {
  if (done.contains(pass->key)) return done[pass->key];
  if (sources.contains(pass->key)) {
    const auto copyPages = [](const WholeRasterJob& work) {
      work.forEachPage(0, work.job, [&](const Tile& page) { work.result.write(page); });
    };
    return done[pass->key] = wholeRasterPass(&engine, pass->key.with("restaged"), pass->description, {pass}, copyPages);
  }
  const auto copy = std::make_shared<Pass>(*pass);
  for (PassPtr& input : copy->inputs) input = restaged(engine, input, sources, done);
  return done[pass->key] = copy;
}

}  // namespace

PassPtr withRestagedSources(Engine& engine, const PassPtr& pass, const Region& region, const Lattice& lattice) {
  const std::set<Key> sources = sourcesDecodedOften(engine.state(), pass, region, lattice);
  std::map<Key, PassPtr> done;
  return sources.empty() ? pass : restaged(engine, pass, sources, done);
}

}  // namespace diptych::detail
