#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/steps/words.h"
#include "kernels/runtime/device.h"

namespace diptych::bench {

/// Recipes on inputs that are already on the device. Several make a list, which goes in one launch.
struct Workload {
  std::vector<Dataset> inputs;
  std::vector<Recipe> recipes;
  bool drawsAnew = false;                 ///< Each run is another sample, so that nothing random comes from the cache.
  std::map<std::string, Dataset> layers;  ///< For every input. They are saved after the inputs.
  bool isWholeRaster = false;             ///< The engine would remember the result, so it is made to forget.
};

/// Times the engine from the recipe until the result is complete on the device: "gpu/NAME" or "cpu/NAME". The shares of
/// planning and kernels, and the first run's transfers, are counters. With $DIPTYCH_BENCH_FILES set, the inputs and the
/// last timed output are left in that folder as raw arrays, for `compare.py` to check against the peers.
bool addWorkload(const std::string& name, std::function<Workload()> make);

/// Smooth hills with fine roughness on top, between 0 and `height`, in the description's type.
Dataset hills(const Description& description, double height, std::uint64_t seed = 0);

}  // namespace diptych::bench
