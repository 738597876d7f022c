#include "core/engine/paging/source_reader.h"

#include <algorithm>

#include "core/engine/cache/store.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

/// Whole blocks, joined until they are worth a task.
Index chunkShape(const EngineState& state, const Pass& pass) {
  const std::size_t wanted = std::min<std::size_t>(1 << 20, state.budget.hostCacheBytes / 32);
  const Index size = pass.whole().end;
  Index shape = pass.source->block();
  const auto isSmall = [&] { return Region{.end = shape}.cells() * pass.cellBytes() < wanted; };
  for (int axis = 0; axis < axisCount; ++axis) shape[axis] = std::clamp<std::int64_t>(shape[axis], 1, size[axis]);
  for (int axis = 0; axis < axisCount; ++axis) {
    while (isSmall() && shape[axis] < size[axis]) shape[axis] = std::min(2 * shape[axis], size[axis]);
  }
  return shape;
}

std::vector<Region> chunksUnder(const EngineState& state, const Pass& pass, const Region& region) {
  const Index shape = chunkShape(state, pass);
  std::vector<Region> chunks{pass.whole()};
  for (int axis = axisCount - 1; axis >= 0; --axis) {
    std::vector<Region> finer;
    for (const Region& chunk : chunks) {
      for (std::int64_t at = region.begin[axis] / shape[axis] * shape[axis]; at < region.end[axis]; at += shape[axis]) {
        finer.push_back(chunk.with(axis, at, std::min(at + shape[axis], chunk.end[axis])));
      }
    }
    chunks = std::move(finer);
  }
  return chunks;
}

Tile tileOf(const Pass& pass, Buffer memory, const Region& region) {
  return {std::move(memory), region, region, pass.description.channels, pass.encoding};
}

}  // namespace

Tile readSource(EngineState& state, const Pass& pass, const Region& region, Retention retention, std::stop_token stop,
                const std::function<Buffer(std::size_t)>& allocate) {
  const StageTimer timer(state, &Timings::reading);
  const Source& source = *pass.source;
  if (source.access() == Access::whole) {
    const Buffer values(pass.source, const_cast<std::byte*>(source.resident(stop)));
    return tileOf(pass, values, pass.whole()).within(region);
  }

  // A store needs no decoding, and the system keeps what was read of it.
  if (dynamic_cast<const detail::Store*>(&source) != nullptr) {
    Tile tile = tileOf(pass, allocate(region.cells() * pass.cellBytes()), region);
    source.read(region, tile.memory.get(), stop);
    return tile;
  }

  const auto decoded = [&](const Region& chunk) {
    return state.hostCache.obtain(pass.key, chunk, retention, [&] {
      throwIfStopped(stop);
      Tile tile = tileOf(pass, allocateOnHost(chunk.cells() * pass.cellBytes()), chunk);
      source.read(chunk, tile.memory.get(), stop);
      return tile;
    });
  };
  std::vector<Region> chunks = chunksUnder(state, pass, region);
  if (chunks.size() == 1) return decoded(chunks.front()).within(region);

  Tile joined = tileOf(pass, allocate(region.cells() * pass.cellBytes()), region);
  const std::int64_t grain = source.access() == Access::random ? 1 : std::ssize(chunks);
  parallelFor(std::ssize(chunks), grain, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) {
      copyCells(intersection(chunks[i], region), pass.cellBytes(), decoded(chunks[i]).memory.get(), chunks[i],
                joined.memory.get(), region);
    }
  });
  return joined;
}

double unreadShare(EngineState& state, const Pass& pass, const Region& region) {
  if (pass.source->access() == Access::whole) return 0;
  const std::vector<Region> chunks = chunksUnder(state, pass, region);
  const auto unread = [&](const Region& chunk) { return !state.hostCache.holdsExactly(pass.key, chunk); };
  return static_cast<double>(std::ranges::count_if(chunks, unread)) / std::ssize(chunks);
}

double detail::cellsDecodedFor(const EngineState& state, const Pass& pass, const Region& region) {
  double cells = 0;
  for (const Region& chunk : chunksUnder(state, pass, region)) cells += chunk.cells();
  return cells;
}

}  // namespace diptych
