#pragma once

#include "core/engine/passes/whole_raster.h"

namespace diptych {
struct EngineState;
}

// Whole rasters that the device computes, and that stay on a GPU if it has room for them.
namespace diptych::detail {

struct RasterRoom {
  Engine& engine;
  const std::vector<PassPtr>& inputs;
  Store& store;
  Tile onGpu;  ///< If this has memory it takes the result, and the store is not open.
  const Job& job;
};

/// The effort is counted as a `Pass`'s is, and may be infinite.
PassPtr deviceRasterPass(Engine* engine, Key key, const Description& output, std::vector<PassPtr> inputs,
                         double effortPerCell, std::function<void(const RasterRoom&)> work);

/// What a whole raster still needs. That is nothing if the engine has it from another plan.
struct WorkLeft {
  double effort = 0;
  std::vector<PassPtr> inputs;
};
WorkLeft workLeftOn(EngineState& state, const Pass& pass);

/// True for such a pass whose values are, or will be, in this device's memory.
bool staysOn(Device device, const Pass& pass);
/// All of its values, once it is made.
Tile tileOnGpu(const Pass& pass);

}  // namespace diptych::detail
