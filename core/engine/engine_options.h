#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/runtime/device.h"

namespace diptych {

struct EngineOptions {
  Device device;
  /// The budget for data buffers, on the host and again on a GPU. 0 takes a share of what each has.
  std::size_t memoryBytes = 0;
  /// The most cells in a page. 0 leaves it to the engine; results never depend on it.
  std::int64_t pageCells = 0;
};

/// Seconds spent in each stage, summed over the threads that overlap them.
struct Timings {
  double planning = 0, reading = 0, moving = 0, computing = 0, writing = 0;
};

}  // namespace diptych
