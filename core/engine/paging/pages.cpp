#include "core/engine/paging/pages.h"

#include <algorithm>

#include "core/engine/paging/source_reader.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

struct Cost {
  double bytes = 0;
  double effort = 0;  ///< The bytes, and the arithmetic in the same coin.
};

double bytesOf(const Pass& pass, const Region& region) {
  return static_cast<double>(region.cells()) * pass.cellBytes();
}

/// Of one pass, without its inputs.
Cost ownCost(const EngineState& state, const Pass& pass, const Region& region) {
  const bool gpu = state.options.device.isGpu();
  if (pass.source && (gpu ? isKeptWhole(state, pass) : pass.source->access() == Access::whole)) return {};
  double bytes = bytesOf(pass, region);
  if (pass.scratchBytesPerInputCell > 0) bytes += pass.scratchBytesPerInputCell * pass.neededOf(0, region).cells();
  // A GPU's arithmetic is further ahead of a CPU's than its pages are larger.
  return {bytes, bytes + pass.effortPerCell * region.cells() / (gpu ? 100 : 1)};
}

Cost costOf(const EngineState& state, const Pass& pass, const Region& region) {
  Cost cost = ownCost(state, pass, region);
  for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
    Region needed = pass.neededOf(i, region);
    if (pass.framesPerFetch > 0) needed = intersection(needed, needed.with(frameAxis, 0, pass.framesPerFetch));
    const Cost input = costOf(state, *pass.inputs[i], needed);
    cost = {cost.bytes + input.bytes, cost.effort + input.effort};
  }
  return cost;
}

std::int64_t framesTogether(const Pass& pass) {
  std::int64_t most = pass.framesTogether;
  for (const PassPtr& input : pass.inputs) most = std::max(most, framesTogether(*input));
  return most;
}

class Splitter {
 public:
  Splitter(const EngineState& state, std::vector<const Pass*> passes, const Lattice& lattice)
      : state_(state), passes_(std::move(passes)), lattice_(lattice), preferred_(lattice.step) {
    for (const Pass* pass : passes_) {
      if (state.options.device.isGpu()) preferred_[frameAxis] = std::max(preferred_[frameAxis], framesTogether(*pass));
    }
  }

  struct Cut {
    std::array<Region, 2> halves;
    std::array<Cost, 2> costs;

    double totalEffort() const { return costs[0].effort + costs[1].effort; }
    double mostEffort() const { return std::max(costs[0].effort, costs[1].effort); }
    double mostBytes() const { return std::max(costs[0].bytes, costs[1].bytes); }
  };

  /// The passes run one after another, so the dearest counts.
  Cost cost(const Region& region) const {
    Cost most;
    for (const Pass* pass : passes_) {
      const Cost one = costOf(state_, *pass, region);
      most = {std::max(most.bytes, one.bytes), std::max(most.effort, one.effort)};
    }
    return most;
  }

  std::optional<Cut> bestCut(const Region& region, bool mayLeaveLattice) const {
    if (!mayLeaveLattice) return bestCutOn(region, preferred_);
    const std::optional<Cut> cut = bestCutOn(region, lattice_.step);
    if (lattice_.binding) return cut;
    // Whole rows of a turned image need nearly the same source however few they are.
    const std::optional<Cut> anywhere = bestCutOn(region, Lattice{}.step);
    return !cut || (anywhere && anywhere->totalEffort() < 0.75 * cut->totalEffort()) ? anywhere : cut;
  }

  void split(const Region& region, const Cost& whole, std::vector<Region>& pages) const {
    const Budget& budget = state_.budget;
    const bool tooManyCells = state_.options.pageCells > 0 && region.cells() > state_.options.pageCells;
    const bool tooLarge = whole.bytes > budget.pageBytes;
    // Even one block of a file can take too long to wait for a cancellation.
    const bool mayLeaveLattice = tooManyCells || tooLarge || whole.effort > 32 * budget.pageEffort;
    std::optional<Cut> cut;
    if (mayLeaveLattice || whole.effort > budget.pageEffort) cut = bestCut(region, mayLeaveLattice);

    // A cut that mostly repeats work is worth it only to save memory, or on a page that would take far too long.
    const bool cheap = cut && cut->totalEffort() <= 1.3 * whole.effort;
    const bool quicker = cut && whole.effort > 8 * budget.pageEffort && cut->mostEffort() < 0.9 * whole.effort;
    const bool smaller = cut && tooLarge && cut->mostBytes() < 0.97 * whole.bytes;
    if (!cut || !(tooManyCells || cheap || quicker || smaller)) return pages.push_back(region);
    for (int half = 0; half < 2; ++half) split(cut->halves[half], cut->costs[half], pages);
  }

 private:
  /// Slow axes are preferred, because files are stored and written along the fast ones.
  std::optional<Cut> bestCutOn(const Region& region, const Index& step) const {
    std::optional<Cut> best;
    for (int axis = axisCount - 1; axis >= 0; --axis) {
      const std::int64_t origin = lattice_.origin[axis];
      const std::int64_t first = (region.begin[axis] - origin) / step[axis];
      const std::int64_t last = divideUp(region.end[axis] - origin, step[axis]);
      if (last - first < 2) continue;
      const std::int64_t at = origin + (first + last) / 2 * step[axis];
      Cut cut{{region.with(axis, region.begin[axis], at), region.with(axis, at, region.end[axis])}};
      cut.costs = {cost(cut.halves[0]), cost(cut.halves[1])};
      if (!best || cut.totalEffort() < 0.95 * best->totalEffort()) best = cut;
    }
    return best;
  }

  const EngineState& state_;
  std::vector<const Pass*> passes_;
  Lattice lattice_;
  Index preferred_;
};

}  // namespace

std::vector<Region> splitIntoPages(const EngineState& state, const std::vector<PassPtr>& passes, const Region& region,
                                   const Lattice& lattice) {
  std::vector<const Pass*> plain(passes.size());
  std::ranges::transform(passes, plain.begin(), &PassPtr::get);
  const Splitter splitter(state, plain, lattice);
  std::vector<Region> pages;
  if (!region.empty()) splitter.split(region, splitter.cost(region), pages);
  return pages;
}

std::optional<std::pair<Region, Region>> halve(const EngineState& state, const Pass& pass, const Region& region,
                                               const Lattice& lattice) {
  const auto cut = Splitter(state, {&pass}, lattice).bestCut(region, true);
  if (!cut) return std::nullopt;
  return std::pair{cut->halves[0], cut->halves[1]};
}

double workingBytes(const EngineState& state, const Pass& pass, const Region& region) {
  return costOf(state, pass, region).bytes;
}

bool fitsOnePage(const EngineState& state, const Pass& pass, const Region& region) {
  return state.options.pageCells == 0 && workingBytes(state, pass, region) <= state.budget.pageBytes;
}

bool isKeptWhole(const EngineState& state, const Pass& pass) {
  const double bytes = bytesOf(pass, pass.whole());
  return pass.source->access() == Access::whole && state.options.pageCells == 0 &&
         bytes <= state.gpuCache.capacity(Retention::brief) && bytes <= state.budget.gpuCacheBytes / 4.;
}

double estimateSeconds(EngineState& state, const Pass& pass, const Region& region) {
  if (!state.deviceCache().find(pass.key, region).empty()) return 0;
  const bool gpu = state.options.device.isGpu();
  const double cpuSpeed = 1.5e9 * cpuThreads(), decodingSpeed = 1.5e8 * cpuThreads();
  double seconds = ownCost(state, pass, region).effort / (gpu && !pass.source ? 2e11 : cpuSpeed);
  if (pass.source) seconds += unreadShare(state, pass, region) * bytesOf(pass, region) / decodingSpeed;
  for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
    seconds += estimateSeconds(state, *pass.inputs[i], pass.neededOf(i, region));
  }
  return seconds;
}

}  // namespace diptych
