#include "core/engine/paging/evaluator.h"

#include "core/engine/paging/source_reader.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// Runs work on a stream to its end, even if it throws: its tiles must not be freed while a kernel uses them.
void finish(Stream& stream, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    stream.wait();
    throw;
  }
  stream.wait();
}

/// Tiles that share an allocation each start at a multiple of a wide load.
std::size_t roomFor(std::size_t bytes) { return divideUp(bytes, 256) * 256; }

}  // namespace

Evaluator::Evaluator(Engine& engine, Purpose purpose, std::stop_token stop)
    : state_(engine.state()), purpose_(purpose), stop_(std::move(stop)), stream_(state_.borrowStream()) {}

// A pass that cannot stay whole would push out all that was made of it, such as its coarse copy.
Retention Evaluator::retention(const Pass& pass, const TileCache& cache) const {
  const bool fits = 1. * pass.whole().cells() * pass.cellBytes() <= 0.75 * cache.capacity(Retention::lasting);
  return purpose_ != Purpose::sweep && fits ? Retention::lasting : Retention::brief;
}

Tile Evaluator::allocate(const Pass& pass, const Region& region) {
  return {stream().allocate(region.cells() * pass.cellBytes()), region, region, pass.description.channels,
          pass.encoding};
}

Tile Evaluator::upload(const Pass& pass, const Region& region) {
  const Tile onHost = readSource(state_, pass, region, retention(pass, state_.hostCache), stop_,
                                 [&](std::size_t bytes) { return state_.pinned.take(bytes); });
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

Tiles Evaluator::inputsFor(const Pass& pass, const Region& region, int depth) {
  Tiles inputs;
  inputs.reserve(pass.inputs.size());
  for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
    inputs.push_back(evaluate(*pass.inputs[i], pass.neededOf(i, region), depth + 1));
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

Tile Evaluator::compute(const Pass& pass, const Region& region, int depth) {
  if (pass.source) return upload(pass, region);
  const Tiles inputs = pass.framesPerFetch == 0 ? inputsFor(pass, region, depth) : Tiles{};
  Tile output = allocate(pass, region);
  if (pass.framesPerFetch == 0) {
    launch(pass, inputs, output);
    return output;
  }
  const Region needed = pass.neededOf(0, region);
  for (std::int64_t frame = needed.begin[frameAxis]; frame < needed.end[frameAxis]; frame += pass.framesPerFetch) {
    const Region some = intersection(needed, needed.with(frameAxis, frame, frame + pass.framesPerFetch));
    launch(pass, {evaluate(*pass.inputs.front(), some, depth + 1)}, output);
  }
  return output;
}

Tile Evaluator::evaluate(const Pass& pass, const Region& region, int depth) {
  if (pass.source && !stream().isGpu())
    return readSource(state_, pass, region, retention(pass, state_.hostCache), stop_, allocateOnHost);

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
  if (purpose_ == Purpose::sweep && depth == 0) return compute(pass, region, depth);

  // Just below a view's shrinking lies the recipe's last pass, which the next move of a slider outdates.
  const bool outdatesSoon = !pass.source && depth == (purpose_ == Purpose::view ? 1 : 0);
  // The part that a later step needs shifts as its slider moves, so take all if that is not much more.
  const bool takesAll = pass.source
                            ? isKeptWhole(state_, pass)
                            : purpose_ == Purpose::view && depth > 1 && region.cells() >= pass.whole().cells() / 4 &&
                                  fitsOnePage(state_, pass, pass.whole());
  const auto obtain = [&](const Region& made) {
    const auto make = [&] { return compute(pass, made, depth); };
    return cache.obtain(pass.key, made, outdatesSoon ? Retention::brief : retention(pass, cache), make).within(region);
  };
  try {
    if (takesAll) return obtain(pass.whole());
  } catch (const Error& error) {
    // Smaller pages would not make the whole any smaller.
    if (error.code() != ErrorCode::outOfMemory) throw;
  }
  return obtain(region);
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
    inputs.push_back(inputsFor(*pass, pass->whole(), 0));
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
  if (pass.source) {
    Tile read = readSource(state_, pass, region, retention(pass, state_.hostCache), stop_, allocateOnHost);
    if (read.layout == region) return read;
    result.memory = allocateOnHost(bytes);
    copyCells(region, read.cellBytes(), read.memory.get(), read.layout, result.memory.get(), region);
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
