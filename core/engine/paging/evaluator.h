#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "core/engine/paging/cache_policy.h"
#include "core/engine/paging/pages.h"

namespace diptych {

/// The engine's one operation, on one lane: evaluate this pass for this region. For one thread at a time.
class Evaluator {
 public:
  Evaluator(Engine& engine, Purpose purpose, std::stop_token stop = {});

  Stream& stream() { return *stream_; }
  const std::stop_token& stop() const { return stop_; }

  /// The tile is complete when this returns, and may lie within a larger one.
  Tile onDevice(const Pass& pass, const Region& region);
  /// All of each pass, with one launch for those that end in the fused kernel.
  Tiles allOnDevice(std::span<const PassPtr> passes);

  /// Dense tiles of the device in host memory of their own.
  Tiles keepOnHost(Tiles tiles);

  /// Hands `use` the region on the device: in one tile or, when memory runs out, in several smaller ones.
  void visit(const Pass& pass, const Region& region, const Lattice& lattice,
             const std::function<void(const Tile&)>& use);

  /// A dense array of the region in host memory.
  Tile onHost(const Pass& pass, const Region& region);

 private:
  class Shares;

  Tile evaluateAlone(const Pass& pass, const Region& region, detail::Standing standing);
  Tile evaluate(const Pass& pass, const Region& region, detail::Standing standing, Shares& shares);
  Tile obtain(const Pass& pass, const Region& region, detail::Standing standing, Shares& shares);
  Tiles inputsFor(const Pass& pass, const Region& region, detail::Standing standing, Shares& shares);
  Tile compute(const Pass& pass, const Region& region, detail::Standing standing, Shares& shares);
  void launch(const Pass& pass, const Tiles& inputs, const Tile& output);
  Tile upload(const Pass& pass, const Region& region);
  Tile allocate(const Pass& pass, const Region& region);
  Tile read(const Pass& source, const Region& region, const std::function<Buffer(std::size_t)>& allocate);

  Engine& engine_;
  EngineState& state_;
  Purpose purpose_;
  std::stop_token stop_;
  std::shared_ptr<Stream> stream_;
};

}  // namespace diptych
