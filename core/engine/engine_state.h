#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "core/engine/cache/memo.h"
#include "core/engine/cache/tile_cache.h"
#include "core/engine/engine.h"
#include "kernels/runtime/buffer_pool.h"

namespace diptych {

/// How a memory budget is shared out. Readers and writers keep a quarter of the host's.
struct Budget {
  explicit Budget(const EngineOptions& options);

  int lanes;
  std::size_t hostCacheBytes, gpuCacheBytes;
  double pageBytes;        ///< The most that one lane may hold.
  double pageEffort;       ///< What a page should take: enough to hide its overheads, little enough to cancel at once.
  std::size_t storeBytes;  ///< A larger whole raster goes to disk. Those that are remembered share as much.
};

/// The insides of an `Engine`, for the engine's own files.
struct EngineState {
  explicit EngineState(const EngineOptions& chosen);

  TileCache& deviceCache() { return options.device.isGpu() ? gpuCache : hostCache; }
  /// Goes back to the pool when let go of.
  std::shared_ptr<Stream> borrowStream();

  EngineOptions options;
  Budget budget;
  TileCache hostCache, gpuCache;
  Memo memo;
  BufferPool pinned;
  Memo stores;  ///< The latest results of work on whole rasters.

  std::mutex mutex;  ///< For what follows.
  std::vector<std::unique_ptr<Stream>> idleStreams;
  Timings timings;
};

/// Adds its own lifetime to one of an engine's timings.
class StageTimer {
 public:
  StageTimer(EngineState& state, double Timings::* stage) : state_(state), stage_(stage) {}
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;
  ~StageTimer();

 private:
  EngineState& state_;
  double Timings::* stage_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline double secondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace diptych
