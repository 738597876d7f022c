#include <algorithm>

#include "core/engine/engine_state.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr std::size_t megabyte = 1 << 20;

}  // namespace

Budget::Budget(const EngineOptions& options) {
  const bool gpu = options.device.isGpu();
  const double host = options.memoryBytes ? options.memoryBytes : freeMemoryBytes({}) / 2;
  double device = host;
  if (gpu) {
    device = 0.7 * freeMemoryBytes(options.device);
    if (options.memoryBytes) device = std::min<double>(device, options.memoryBytes);
  }
  // While one lane writes, the others read and compute.
  lanes = std::min(cpuThreads() == 1 ? 1 : cpuThreads() + 1, 4);
  // A GPU's driver takes host memory of its own.
  hostCacheBytes = (gpu ? 0.28 : 0.4) * host;
  storeBytes = 0.08 * host;
  gpuCacheBytes = gpu ? 0.6 * device : 0;
  // Smaller pages would be nearly all margin.
  pageBytes = std::max<double>((gpu ? 0.18 : 0.3) * std::min(host, device) / lanes, megabyte);
  pageEffort = (gpu ? 160 : std::clamp(cpuThreads() * 6, 24, 96)) * megabyte;
}

EngineState::EngineState(const EngineOptions& chosen)
    : options(chosen),
      budget(chosen),
      hostCache(budget.hostCacheBytes, 384 * megabyte),
      gpuCache(budget.gpuCacheBytes, 2048 * megabyte),
      memo(std::clamp(budget.hostCacheBytes / 8, 8 * megabyte, 128 * megabyte)),
      pinned(allocatePinned, std::min<double>(budget.lanes * budget.pageBytes, 2048 * megabyte)),
      stores(budget.storeBytes) {}

std::shared_ptr<Stream> EngineState::borrowStream() {
  std::unique_ptr<Stream> stream;
  if (const std::scoped_lock lock(mutex); !idleStreams.empty()) {
    stream = std::move(idleStreams.back());
    idleStreams.pop_back();
  }
  if (!stream) stream = std::make_unique<Stream>(options.device);
  return {stream.release(), [this](Stream* used) {
            const std::scoped_lock lock(mutex);
            idleStreams.emplace_back(used);
          }};
}

StageTimer::~StageTimer() {
  const std::scoped_lock lock(state_.mutex);
  state_.timings.*stage_ += secondsSince(start_);
}

Engine::Engine(const EngineOptions& options) : state_(std::make_unique<EngineState>(options)) {}
Engine::~Engine() = default;

Device Engine::device() const { return state_->options.device; }

Timings Engine::timings() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->timings;
}

}  // namespace diptych
