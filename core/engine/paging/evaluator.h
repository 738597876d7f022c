#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "core/engine/paging/pages.h"

namespace diptych {

/// What the results are for, which decides what is worth keeping.
enum class Purpose {
  sweep,      ///< Each region is wanted once.
  reduction,  ///< Once now, and again by the step that asked.
  view,       ///< Again and again, while later steps change.
};

/// The engine's one operation, on one lane: evaluate this pass for this region. For one thread at a time.
class Evaluator {
 public:
  Evaluator(Engine& engine, Purpose purpose, std::stop_token stop = {});

  Stream& stream() { return *stream_; }
  const std::stop_token& stop() const { return stop_; }

  /// The tile is complete when this returns, and may lie within a larger one.
  Tile onDevice(const Pass& pass, const Region& region) { return evaluate(pass, region, 0); }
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
  Tile evaluate(const Pass& pass, const Region& region, int depth);
  Tiles inputsFor(const Pass& pass, const Region& region, int depth);
  Tile compute(const Pass& pass, const Region& region, int depth);
  void launch(const Pass& pass, const Tiles& inputs, const Tile& output);
  Tile upload(const Pass& pass, const Region& region);
  Tile allocate(const Pass& pass, const Region& region);
  Retention retention(const Pass& pass, const TileCache& cache) const;

  EngineState& state_;
  Purpose purpose_;
  std::stop_token stop_;
  std::shared_ptr<Stream> stream_;
};

}  // namespace diptych
