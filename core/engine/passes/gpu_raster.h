#pragma once

#include "core/engine/passes/whole_raster.h"

// Whole rasters that the device computes, and that stay on a GPU if it has room for them.
namespace diptych::detail {

struct RasterRoom {
  Engine& engine;
  const PassPtr& input;
  Store& store;
  Tile onGpu;  ///< If this has memory it takes the result, and the store is not open.
  const Job& job;
};

PassPtr deviceRasterPass(Engine* engine, Key key, const Description& output, PassPtr input,
                         std::function<void(const RasterRoom&)> work);

/// True for such a pass whose values are, or will be, in this device's memory.
bool staysOn(Device device, const Pass& pass);
/// All of its values, once it is made.
Tile tileOnGpu(const Pass& pass);

}  // namespace diptych::detail
