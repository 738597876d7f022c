#pragma once

#include "core/engine/paging/evaluator.h"
#include "core/engine/passes/gpu_raster.h"

namespace diptych::detail {

/// Parts of one image that hold whole lines along an axis, and otherwise at most `cells`. For x they are in memory
/// order.
std::vector<Region> slabsAlong(const Region& image, int axis, std::int64_t cells);

/// Work on all of an image, on the engine's device: in one slab if the budget allows, and else in several.
class SlabWork {
 public:
  SlabWork(const RasterRoom& room, std::vector<PassPtr> inputs, const Encoding& result, const Region& whole,
           std::int64_t slabCells, Job part);

  std::vector<Region> slabsAlong(int axis) const { return detail::slabsAlong(image, axis, slabCells_); }
  std::int64_t slabCells() const { return slabCells_; }
  std::size_t storeBytes() const { return room_.engine.state().budget.storeBytes; }

  /// These four give tiles on the device.
  Tile input(const Region& region, std::size_t which = 0);
  Tile allocate(const Region& region, const Encoding& encoding);
  /// For a part of the result, which `keep` must then be given.
  Tile roomFor(const Region& region);
  /// A copy of what has been kept.
  Tile kept(const Region& region);

  void keep(const Tile& result);
  Tile onHost(const Tile& dense) { return evaluator_.keepOnHost({dense}).front(); }
  /// A dense array.
  Tile inputOnHost(const Region& region, std::size_t which = 0) { return evaluator_.onHost(*inputs_[which], region); }
  /// Runs kernels to their end.
  void compute(const std::function<void(Stream&)>& kernels);

  const Region image;
  const Job job;

 private:
  const RasterRoom& room_;
  std::vector<PassPtr> inputs_;
  Encoding encoding_;
  std::int64_t slabCells_;
  Evaluator evaluator_;
};

/// A whole raster of one channel, whose work takes each image in turn and needs some scratch memory for each cell.
PassPtr slabWorkPass(Engine* engine, Key key, const Description& output, const PassPtr& input,
                     double scratchBytesPerCell, std::function<void(SlabWork&)> work);

struct SlabCosts {
  double scratchBytesPerCell;
  double effortPerCell;  ///< As a `Pass` counts it. It tells a preview whether to wait.
};

/// The same for several inputs on one grid.
PassPtr slabWorkPass(Engine* engine, Key key, const Description& output, std::vector<PassPtr> inputs, SlabCosts costs,
                     std::function<void(SlabWork&)> work);

}  // namespace diptych::detail
