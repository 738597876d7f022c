#include "core/engine/passes/whole_raster.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <set>

#include "core/engine/paging/pass_graph.h"
#include "core/engine/paging/sweep.h"
#include "core/engine/passes/gpu_raster.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// An engine remembers this many stores that are on disk.
constexpr int mostSpilledStores = 8;
/// Writing a result and reading it again costs about as much as computing a few passes once more.
constexpr double mostRepetition = 2;
/// The rasters that stay on a GPU take this much beside its cache, as a share of that.
constexpr double gpuRasterShare = 1. / 6;

/// A store, and the work that fills it.
class WholeRaster final : public Store {
 public:
  using DeviceWork = std::function<void(const RasterRoom&)>;

  WholeRaster(const Description& output, std::size_t memoryBytes, std::vector<PassPtr> inputs, WholeRasterWork work)
      : Store(output, memoryBytes), inputs_(std::move(inputs)), work_(std::move(work)) {}

  /// With a GPU for `home`, the values are kept there instead of in the store.
  WholeRaster(const Description& output, std::size_t memoryBytes, std::vector<PassPtr> inputs, DeviceWork work,
              Device home, double effortPerCell)
      : Store(output, memoryBytes),
        effort(effortPerCell * output.whole().cells()),
        inputs_(std::move(inputs)),
        deviceWork_(std::move(work)),
        home_(home),
        onGpu_{nullptr, output.whole(), output.whole(), output.channels, output.encoding} {}

  const double effort = INFINITY;

  Device home() const { return home_; }
  const Tile& onGpu() const { return onGpu_; }

  Access access() const override { return home_.isGpu() ? Access::random : Store::access(); }

  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (!home_.isGpu()) return Store::read(region, values, stop);
    Stream stream(home_);
    copyCommon(stream, onGpu_, {Buffer(Buffer(), values), region, region, onGpu_.channels, onGpu_.encoding});
    stream.wait();
  }

  bool isMade() const { return made_; }

  std::vector<PassPtr> inputs() const {
    const std::scoped_lock lock(mutex_);
    return inputs_;
  }

  /// One thread does the work. If it fails or is cancelled, the next that waits starts again.
  void make(Engine& engine, const Job& job) {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, job.stop, [&] { return !busy_; });
    throwIfStopped(job.stop);
    if (made_) return;
    busy_ = true;
    lock.unlock();
    const std::shared_ptr<void> finished(nullptr, [&](void*) {
      const std::scoped_lock again(mutex_);
      busy_ = false;
      // Stores further up go as soon as nothing else needs them.
      if (made_) inputs_.clear();
      idle_.notify_all();
    });
    home_.isGpu() ? allocateOnGpu(engine) : open();
    work_ ? work_({engine, inputs_, *this, job}) : deviceWork_({engine, inputs_, *this, onGpu_, job});
    work_ = {};
    deviceWork_ = {};
    made_ = true;
  }

 private:
  void allocateOnGpu(Engine& engine) {
    if (engine.device() != home_) throw usageError("a plan must be computed on the device that it was made for.");
    const std::shared_ptr<Stream> stream = engine.state().borrowStream();
    try {
      if (!onGpu_.memory) onGpu_.memory = stream->allocate(bytes());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::outOfMemory) throw;
      engine.state().gpuCache.clear();
      onGpu_.memory = stream->allocate(bytes());
    }
    stream->wait();
  }

  mutable std::mutex mutex_;
  std::condition_variable_any idle_;
  bool busy_ = false;
  std::atomic<bool> made_ = false;
  std::vector<PassPtr> inputs_;
  WholeRasterWork work_;
  DeviceWork deviceWork_;
  Device home_;
  Tile onGpu_;
};

using WholeRasterPtr = std::shared_ptr<WholeRaster>;

PassPtr passOf(Key key, const Description& description, const Encoding& encoding, const WholeRasterPtr& raster) {
  return std::make_shared<Pass>(Pass{key, description, encoding, raster});
}

/// The raster that an engine knows under a key, or else a new one.
PassPtr remembered(EngineState& state, Key key, const Description& output,
                   const std::function<WholeRasterPtr()>& make) {
  const std::scoped_lock lock(state.mutex);
  auto raster = std::const_pointer_cast<WholeRaster>(state.stores.find<WholeRaster>(key));
  if (!raster) {
    raster = make();
    const Budget& budget = state.budget;
    double bytes = raster->spills() ? budget.storeBytes / mostSpilledStores : raster->bytes();
    if (raster->home().isGpu()) {
      const double share = raster->bytes() / (gpuRasterShare * budget.gpuCacheBytes);
      bytes = std::max(share, 1. / mostSpilledStores) * budget.storeBytes;
    }
    state.stores.keep(key, raster, static_cast<std::size_t>(bytes));
  }
  return passOf(key, output, output.encoding, raster);
}

/// Each after those that it needs.
void listUnmade(const Pass& result, std::set<const Source*>& seen, std::vector<WholeRasterPtr>& unmade) {
  const PassGraph graph(result);
  for (const Pass* pass : graph.passes()) {
    if (!isStillToBeMade(*pass) || !seen.insert(pass->source.get()).second) continue;
    const auto raster = std::const_pointer_cast<WholeRaster>(std::static_pointer_cast<const WholeRaster>(pass->source));
    for (const PassPtr& input : raster->inputs()) listUnmade(*input, seen, unmade);
    unmade.push_back(raster);
  }
}

/// Puts stores into a graph, from its sources on, wherever one more pass would repeat too much.
class StorePlacer {
 public:
  StorePlacer(const EngineState& state, const Pass& result) : state_(state) {
    for (const PassGraph::Need& need : PassGraph(result).needs(result.whole())) {
      if (2 * need.region.cells() >= need.pass->whole().cells()) mostlyNeeded_.insert(need.pass->key);
    }
  }

  PassPtr placed(const PassPtr& pass) {
    if (pass->inputs.empty()) return pass;
    if (const auto known = placed_.find(pass->key); known != placed_.end()) return known->second;
    const auto copy = std::make_shared<Pass>(*pass);
    for (PassPtr& input : copy->inputs) input = placed(input);
    if (repetitionInPages(state_, *copy) > mostRepetition) storeInputsOf(*copy);
    return placed_[pass->key] = copy;
  }

 private:
  /// One input may rest on another, and then reads that one's store.
  void storeInputsOf(Pass& pass) {
    std::multimap<std::size_t, PassPtr*> byDepth;
    for (PassPtr& input : pass.inputs) byDepth.emplace(PassGraph(*input).passes().size(), &input);
    for (const auto& [depth, input] : byDepth) {
      std::map<Key, PassPtr> done;
      *input = overStores(*input, done);
      if (isWorthStoring(**input, pass)) *input = stored(*input);
    }
  }

  PassPtr overStores(const PassPtr& pass, std::map<Key, PassPtr>& done) {
    if (pass->inputs.empty()) return pass;
    if (const auto known = placed_.find(pass->key); known != placed_.end() && known->second->source)
      return known->second;
    if (done.contains(pass->key)) return done[pass->key];
    const auto copy = std::make_shared<Pass>(*pass);
    for (PassPtr& input : copy->inputs) input = overStores(input, done);
    return done[pass->key] = copy;
  }

  /// Either a link in a chain on one grid, or what a wide filter has reduced its input to.
  bool isWorthStoring(const Pass& input, const Pass& user) const {
    if (input.source || !mostlyNeeded_.contains(input.key)) return false;
    return input.whole() == user.whole() ||
           (!input.inputs.empty() && 2 * input.whole().cells() < input.inputs.front()->whole().cells());
  }

  PassPtr stored(const PassPtr& pass) {
    PassPtr& known = placed_[pass->key];
    if (known && known->source) return known;
    Description values = pass->description;
    values.encoding = pass->encoding;
    const auto copyPages = [](const WholeRasterJob& work) {
      work.forEachPage(0, work.job, [&](const Tile& page) { work.result.write(page); });
    };
    return known =
               passOf(pass->key.with("stored"), pass->description, pass->encoding,
                      std::make_shared<WholeRaster>(values, state_.budget.storeBytes, std::vector{pass}, copyPages));
  }

  const EngineState& state_;
  std::set<Key> mostlyNeeded_;  ///< A small crop is not worth storing all that it was cut from.
  std::map<Key, PassPtr> placed_;
};

}  // namespace

void WholeRasterJob::forEachPage(std::size_t input, const Job& part,
                                 const std::function<void(const Tile&)>& use) const {
  const PassPtr& pass = inputs_[input];
  const std::vector<Region> pages = splitIntoPages(engine_.state(), {pass}, pass->whole());
  Turnstile turnstile;
  sweep(engine_, Purpose::sweep, pages.size(), part, [&](Evaluator& evaluator, std::size_t page) {
    const Tile tile = evaluator.onHost(*pass, pages[page]);
    turnstile.pass(page, evaluator.stop(), [&] { use(tile); });
  });
}

PassPtr wholeRasterPass(Engine* engine, Key key, const Description& output, std::vector<PassPtr> inputs,
                        WholeRasterWork work) {
  if (engine == nullptr) {
    return passOf(key, output, output.encoding,
                  std::make_shared<WholeRaster>(output, 0, std::move(inputs), std::move(work)));
  }
  return remembered(engine->state(), key, output, [&] {
    return std::make_shared<WholeRaster>(output, engine->state().budget.storeBytes, std::move(inputs), std::move(work));
  });
}

PassPtr deviceRasterPass(Engine* engine, Key key, const Description& output, std::vector<PassPtr> inputs,
                         double effortPerCell, std::function<void(const RasterRoom&)> work) {
  const auto make = [&](std::size_t memoryBytes, Device home) {
    return std::make_shared<WholeRaster>(output, memoryBytes, std::move(inputs), std::move(work), home, effortPerCell);
  };
  if (engine == nullptr) return passOf(key, output, output.encoding, make(0, {}));
  const Budget& budget = engine->state().budget;
  // A few are alive at once: a step's input, its result, and the result before a slider moved.
  const bool fits = 4. * output.whole().cells() * output.cellBytes() <= gpuRasterShare * budget.gpuCacheBytes;
  return remembered(engine->state(), key, output,
                    [&] { return make(budget.storeBytes, fits ? engine->device() : Device{}); });
}

WorkLeft workLeftOn(EngineState& state, const Pass& pass) {
  if (const auto known = state.stores.find<WholeRaster>(pass.key); known && known->isMade()) return {};
  const auto& raster = static_cast<const WholeRaster&>(*pass.source);
  return {raster.effort, raster.inputs()};
}

bool staysOn(Device device, const Pass& pass) {
  const auto* raster = device.isGpu() ? dynamic_cast<const WholeRaster*>(pass.source.get()) : nullptr;
  return raster != nullptr && raster->home() == device;
}

Tile tileOnGpu(const Pass& pass) { return static_cast<const WholeRaster&>(*pass.source).onGpu(); }

bool isStillToBeMade(const Pass& pass) {
  const auto* raster = dynamic_cast<const WholeRaster*>(pass.source.get());
  return raster != nullptr && !raster->isMade();
}

Job makeWholeRasters(Engine& engine, const std::vector<const Pass*>& passes, const Job& job) {
  std::set<const Source*> seen;
  std::vector<WholeRasterPtr> unmade;
  for (const Pass* pass : passes) listUnmade(*pass, seen, unmade);
  const double share = 1. / (unmade.size() + 1);
  for (std::size_t i = 0; i < unmade.size(); ++i) {
    std::exchange(unmade[i], nullptr)->make(engine, job.part(i * share, (i + 1) * share));
  }
  return job.part(1 - share, 1);
}

PassPtr withStores(Engine& engine, const PassPtr& pass) {
  const bool isOnePass = std::ranges::all_of(pass->inputs, [](const PassPtr& input) { return input->inputs.empty(); });
  if (isOnePass || repetitionInPages(engine.state(), *pass) <= mostRepetition) return pass;
  return StorePlacer(engine.state(), *pass).placed(pass);
}

}  // namespace diptych::detail
