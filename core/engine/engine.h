#pragma once

#include <memory>

#include "core/engine/engine_options.h"

namespace diptych {

struct EngineState;

/// One device with its streams, caches and memory budget. Several threads may use it at once, through the functions
/// of `export.h`, `preview.h` and `statistics.h`.
class Engine {
 public:
  /// Starts the device. Throws if it fails.
  explicit Engine(const EngineOptions& options = {});
  ~Engine();

  Device device() const;
  /// Since the engine was made.
  Timings timings() const;

  EngineState& state() const { return *state_; }

 private:
  std::unique_ptr<EngineState> state_;
};

}  // namespace diptych
