#include "core/engine/paging/evaluator.h"

#include <map>

#include "core/engine/paging/finish.h"
#include "core/engine/paging/pass_graph.h"
#include "core/engine/paging/source_reader.h"
#include "core/engine/passes/gpu_raster.h"
#include "core/engine/passes/long_work.h"
#include "core/engine/passes/sources.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// Tiles that share an allocation each start at a multiple of a wide load.
std::size_t roomFor(std::size_t bytes) { return divideUp(bytes, 256) * 256; }

}  // namespace

using detail::finish;
using detail::Standing;

/// The tiles that several passes need for one region of a result, held until the last of them has had its part.
class Evaluator::Shares {
 public:
  struct Share {
    Region region;
    int usesLeft;
    Tile tile;
  };

  Shares(const Pass& result, const Region& region) {
    if (!detail::hasBranches(result)) return;
    for (const auto& need : detail::PassGraph(result).needs(region)) {
      if (need.uses > 1) byKey_.emplace(need.pass->key, Share{need.region, need.uses});
    }
  }

  Share* find(Key key, const Region& region) {
    for (auto [share, end] = byKey_.equal_range(key); share != end; ++share) {
      if (share->second.region.contains(region)) return &share->second;
    }
    return nullptr;
  }

 private:
  std::multimap<Key, Share> byKey_;
};

Evaluator::Evaluator(Engine& engine, Purpose purpose, std::stop_token stop)
    : engine_(engine),
      state_(engine.state()),
      purpose_(purpose),
      stop_(std::move(stop)),
      stream_(state_.borrowStream()) {
  detail::stopWith(stream(), stop_);
}

Tile Evaluator::read(const Pass& source, const Region& region, const std::function<Buffer(std::size_t)>& allocate) {
  if (detail::isStillToBeMade(source)) detail::makeWholeRasters(engine_, {&source}, {.stop = stop_});
  return readSource(state_, source, region, detail::retentionOfChunks(state_, purpose_, source), stop_, allocate);
}

Tile Evaluator::allocate(const Pass& pass, const Region& region) {
  return {stream().allocate(region.cells() * pass.cellBytes()), region, region, pass.description.channels,
          pass.encoding};
}

Tile Evaluator::upload(const Pass& pass, const Region& region) {
  const Tile onHost = read(pass, region, [&](std::size_t bytes) { return state_.pinned.take(bytes); });
  const StageTimer timer(state_, &Timings::moving);
  // Rows of a round length all fall on the same banks of the GPU's cache, which slows a turned volume by a sixth.
  const bool aliases = region.size(zAxis) > 1 && region.size(xAxis) * pass.cellBytes() % 512 == 0;
  Region layout = region;
  layout.end[xAxis] += aliases ? 8 : 0;
  layout.end[yAxis] += aliases ? 1 : 0;
  Tile tile = allocate(pass, layout).within(region);
  finish(stream(), [&] { copyCommon(stream(), onHost, tile); });
  return tile;
}

Tiles Evaluator::inputsFor(const Pass& pass, const Region& region, Standing standing, Shares& shares) {
  const Standing ofInputs =
      purpose_ == Purpose::view && standing == Standing::asked ? Standing::shown : Standing::earlier;
  Tiles inputs;
  inputs.reserve(pass.inputs.size());
  for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
    inputs.push_back(evaluate(*pass.inputs[i], pass.neededOf(i, region), ofInputs, shares));
  }
  return inputs;
}

void Evaluator::launch(const Pass& pass, const Tiles& inputs, const Tile& output) {
  throwIfStopped(stop_);
  const StageTimer timer(state_, &Timings::computing);
  finish(stream(), [&] {
    if (pass.run) return pass.run(stream(), inputs, output);
    std::vector<kernels::WarpTask> tasks;
    pass.addTasks(inputs, output, tasks);
    kernels::warp(stream(), tasks);
  });
}

Tile Evaluator::compute(const Pass& pass, const Region& region, Standing standing, Shares& shares) {
  if (pass.source) return upload(pass, region);
  const Tiles inputs = pass.framesPerFetch == 0 ? inputsFor(pass, region, standing, shares) : Tiles{};
  Tile output = allocate(pass, region);
  if (pass.framesPerFetch == 0) {
    launch(pass, inputs, output);
    return output;
  }
  const Region needed = pass.neededOf(0, region);
  for (std::int64_t frame = needed.begin[frameAxis]; frame < needed.end[frameAxis]; frame += pass.framesPerFetch) {
    const Region some = intersection(needed, needed.with(frameAxis, frame, frame + pass.framesPerFetch));
    launch(pass, {evaluateAlone(*pass.inputs.front(), some, Standing::earlier)}, output);
  }
  return output;
}

Tile Evaluator::onDevice(const Pass& pass, const Region& region) {
  return evaluateAlone(pass, region, Standing::asked);
}

Tile Evaluator::evaluateAlone(const Pass& pass, const Region& region, Standing standing) {
  Shares shares(pass, region);
  return obtain(pass, region, standing, shares);
}

Tile Evaluator::evaluate(const Pass& pass, const Region& region, Standing standing, Shares& shares) {
  Shares::Share* share = shares.find(pass.key, region);
  if (share == nullptr) return obtain(pass, region, standing, shares);
  if (!share->tile.memory) share->tile = obtain(pass, share->region, standing, shares);
  Tile part = share->tile.within(region);
  if (--share->usesLeft == 0) share->tile = {};
  return part;
}

Tile Evaluator::obtain(const Pass& pass, const Region& region, Standing standing, Shares& shares) {
  if (pass.source && !stream().isGpu()) return read(pass, region, allocateOnHost);
  const auto* resident = dynamic_cast<const detail::DeviceSource*>(pass.source.get());
  if (resident != nullptr && resident->device == stream().device()) {
    Tile tile = resident->tile.within(region);
    tile.encoding = pass.encoding;
    return tile;
  }
  if (detail::staysOn(stream().device(), pass)) {
    detail::makeWholeRasters(engine_, {&pass}, {.stop = stop_});
    return detail::tileOnGpu(pass).within(region);
  }
  TileCache& cache = state_.deviceCache();
  const Tiles cached = cache.find(pass.key, region);
  if (cached.size() == 1) return cached.front();
  if (!cached.empty()) {
    const StageTimer timer(state_, &Timings::moving);
    Tile joined = allocate(pass, region);
    finish(stream(), [&] {
      for (const Tile& piece : cached) copyCommon(stream(), piece, joined);
    });
    return joined;
  }
  const detail::Caching caching = detail::cachingOf(state_, purpose_, standing, pass, region);
  if (!caching.keeps) return compute(pass, region, standing, shares);
  const auto kept = [&](const Region& made, Shares& within) {
    return cache.obtain(pass.key, made, caching.retention, [&] { return compute(pass, made, standing, within); })
        .within(region);
  };
  try {
    if (caching.takesWhole) {
      Shares ofWhole(pass, pass.whole());
      return kept(pass.whole(), ofWhole);
    }
  } catch (const Error& error) {
    // Smaller pages would not make the whole any smaller.
    if (error.code() != ErrorCode::outOfMemory) throw;
  }
  return kept(region, shares);
}

Tiles Evaluator::allOnDevice(std::span<const PassPtr> passes) {
  const auto bytesOf = [](const PassPtr& pass) { return pass->whole().cells() * pass->cellBytes(); };
  std::size_t bytes = 0;
  for (const PassPtr& pass : passes) bytes += pass->addTasks ? roomFor(bytesOf(pass)) : 0;
  const Buffer all = stream().allocate(bytes);
  std::byte* next = all.get();

  Tiles outputs;
  std::vector<Tiles> inputs;
  std::vector<kernels::WarpTask> tasks;
  tasks.reserve(passes.size());
  for (const PassPtr& pass : passes) {
    if (!pass->addTasks) {
      outputs.push_back(onDevice(*pass, pass->whole()));
      continue;
    }
    Shares shares(*pass, pass->whole());
    inputs.push_back(inputsFor(*pass, pass->whole(), Standing::asked, shares));
    outputs.push_back({Buffer(all, next), pass->whole(), pass->whole(), pass->description.channels, pass->encoding});
    next += roomFor(bytesOf(pass));
    pass->addTasks(inputs.back(), outputs.back(), tasks);
  }
  const StageTimer timer(state_, &Timings::computing);
  finish(stream(), [&] { kernels::warp(stream(), tasks); });
  return outputs;
}

Tiles Evaluator::keepOnHost(Tiles tiles) {
  if (!stream().isGpu()) return tiles;
  const StageTimer timer(state_, &Timings::moving);
  std::size_t bytes = 0;
  for (const Tile& tile : tiles) bytes += roomFor(tile.bytes());
  const Buffer all = state_.pinned.take(bytes);
  const Tiles onDevice = tiles;
  finish(stream(), [&] {
    std::byte* next = all.get();
    for (Tile& tile : tiles) {
      stream().copy(next, tile.memory.get(), tile.bytes());
      tile.memory = Buffer(all, next);
      next += roomFor(tile.bytes());
    }
  });
  return tiles;
}

void Evaluator::visit(const Pass& pass, const Region& region, const Lattice& lattice,
                      const std::function<void(const Tile&)>& use) {
  Tile tile;
  try {
    tile = onDevice(pass, region);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::outOfMemory) throw;
    state_.deviceCache().clear();
    const auto halves = halve(state_, pass, region, lattice);
    if (!halves) throw;
    visit(pass, halves->first, lattice, use);
    return visit(pass, halves->second, lattice, use);
  }
  use(tile);
}

Tile Evaluator::onHost(const Pass& pass, const Region& region) {
  const std::size_t bytes = region.cells() * pass.cellBytes();
  Tile result{nullptr, region, region, pass.description.channels, pass.encoding};
  if (pass.source && !detail::staysOn(stream().device(), pass)) {
    Tile stored = read(pass, region, allocateOnHost);
    if (stored.layout == region) return stored;
    result.memory = allocateOnHost(bytes);
    copyCells(region, stored.cellBytes(), stored.memory.get(), stored.layout, result.memory.get(), region);
    return result;
  }
  visit(pass, region, {}, [&](const Tile& tile) {
    if (!stream().isGpu() && tile.layout == region) {
      result = tile;
      return;
    }
    const StageTimer timer(state_, &Timings::moving);
    if (!result.memory) result.memory = stream().isGpu() ? state_.pinned.take(bytes) : allocateOnHost(bytes);
    finish(stream(), [&] { copyCommon(stream(), tile, result); });
  });
  return result;
}

}  // namespace diptych
