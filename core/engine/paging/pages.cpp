#include "core/engine/paging/pages.h"

#include <algorithm>
#include <cmath>

#include "core/engine/paging/pass_graph.h"
#include "core/engine/paging/source_reader.h"
#include "core/engine/passes/gpu_raster.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

using detail::PassGraph;

// When a page is cut in two. Efforts are shares of `Budget::pageEffort`, or of the uncut page's.

/// A cut that adds at most this much work is always worth making.
constexpr double cheapCutEffort = 1.3;
/// A page of this many efforts takes too long to wait for, and is cut if each half then takes less than this share.
constexpr double slowPageEfforts = 8, quickerHalfEffort = 0.9;
/// One of this many is cut even through a block of a file, so that a cancellation is not kept waiting.
constexpr double endlessPageEfforts = 32;
/// A page that is too large is cut as long as each half needs less than this share of its memory.
constexpr double smallerHalfBytes = 0.97;
/// A cut leaves the lattice if the work then falls to this share, and takes a faster axis if it falls to this one.
constexpr double offLatticeEffort = 0.75, fasterAxisEffort = 0.95;

// Rough speeds, for `estimateSeconds` and for efforts.

constexpr double cpuThreadBytesPerSecond = 1.5e9, decodedBytesPerThreadSecond = 1.5e8, gpuBytesPerSecond = 2e11;
/// A GPU's arithmetic is this much further ahead of a CPU's than its pages are larger.
constexpr double gpuArithmeticLead = 100;
/// A source stays whole on a GPU if it takes at most this share of the cache.
constexpr double wholeSourceCacheShare = 0.25;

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
  return {bytes, bytes + pass.effortPerCell * region.cells() / (gpu ? gpuArithmeticLead : 1)};
}

Cost costOf(const EngineState& state, const PassGraph& graph, const Region& region) {
  Cost cost;
  for (const PassGraph::Need& need : graph.needs(region)) {
    const Cost own = ownCost(state, *need.pass, need.region);
    cost = {cost.bytes + own.bytes, cost.effort + own.effort};
  }
  return cost;
}

class Splitter {
 public:
  Splitter(const EngineState& state, const std::vector<const Pass*>& passes, const Lattice& lattice)
      : state_(state), lattice_(lattice), preferred_(lattice.step) {
    for (const Pass* result : passes) {
      for (const Pass* pass : graphs_.emplace_back(*result).passes()) {
        if (state.options.device.isGpu()) preferred_[frameAxis] = std::max(preferred_[frameAxis], pass->framesTogether);
      }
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
    for (const PassGraph& graph : graphs_) {
      const Cost one = costOf(state_, graph, region);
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
    return !cut || (anywhere && anywhere->totalEffort() < offLatticeEffort * cut->totalEffort()) ? anywhere : cut;
  }

  void split(const Region& region, const Cost& whole, std::vector<Region>& pages) const {
    const std::optional<Cut> cut = worthwhileCut(region, whole);
    if (!cut) return pages.push_back(region);
    for (int half = 0; half < 2; ++half) split(cut->halves[half], cut->costs[half], pages);
  }

  /// Nothing if the region is a page as it is.
  std::optional<Cut> worthwhileCut(const Region& region, const Cost& whole) const {
    const Budget& budget = state_.budget;
    const bool tooManyCells = state_.options.pageCells > 0 && region.cells() > state_.options.pageCells;
    const bool tooLarge = whole.bytes > budget.pageBytes;
    const bool mayLeaveLattice = tooManyCells || tooLarge || whole.effort > endlessPageEfforts * budget.pageEffort;
    std::optional<Cut> cut;
    if (mayLeaveLattice || whole.effort > budget.pageEffort) cut = bestCut(region, mayLeaveLattice);

    const bool cheap = cut && cut->totalEffort() <= cheapCutEffort * whole.effort;
    const bool quicker = cut && whole.effort > slowPageEfforts * budget.pageEffort &&
                         cut->mostEffort() < quickerHalfEffort * whole.effort;
    const bool smaller = cut && tooLarge && cut->mostBytes() < smallerHalfBytes * whole.bytes;
    return tooManyCells || cheap || quicker || smaller ? cut : std::nullopt;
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
      if (!best || cut.totalEffort() < fasterAxisEffort * best->totalEffort()) best = cut;
    }
    return best;
  }

  const EngineState& state_;
  std::vector<PassGraph> graphs_;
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
  return costOf(state, PassGraph(pass), region).bytes;
}

bool fitsOnePage(const EngineState& state, const Pass& pass, const Region& region) {
  return state.options.pageCells == 0 && workingBytes(state, pass, region) <= state.budget.pageBytes;
}

bool isKeptWhole(const EngineState& state, const Pass& pass) {
  const double bytes = bytesOf(pass, pass.whole());
  return pass.source->access() == Access::whole && state.options.pageCells == 0 &&
         bytes <= state.gpuCache.capacity(Retention::brief) &&
         bytes <= wholeSourceCacheShare * state.budget.gpuCacheBytes;
}

double estimateSeconds(EngineState& state, const Pass& pass, const Region& region) {
  const auto isCached = [&](const PassGraph::Need& need) {
    return !state.deviceCache().find(need.pass->key, need.region).empty();
  };
  const bool gpu = state.options.device.isGpu();
  double seconds = 0, fetches = 1;
  for (const auto& [part, needed, uses] : PassGraph(pass).needs(region, isCached)) {
    const bool isWork = detail::isStillToBeMade(*part);
    const double speed = gpu && (isWork || !part->source) ? gpuBytesPerSecond : cpuThreadBytesPerSecond * cpuThreads();
    if (isWork) {
      const detail::WorkLeft left = detail::workLeftOn(state, *part);
      if (std::isinf(left.effort)) return INFINITY;
      seconds += left.effort / speed;
      for (const PassPtr& input : left.inputs) seconds += estimateSeconds(state, *input, input->whole());
      continue;
    }
    seconds += fetches * ownCost(state, *part, needed).effort / speed;
    if (part->source) {
      const double unread = unreadShare(state, *part, needed) * bytesOf(*part, needed);
      seconds += fetches * unread / (decodedBytesPerThreadSecond * cpuThreads());
    }
    if (part->framesPerFetch > 0) fetches *= divideUp(part->neededOf(0, needed).size(frameAxis), part->framesPerFetch);
  }
  return seconds;
}

double detail::repetitionInPages(const EngineState& state, const Pass& pass) {
  const Splitter splitter(state, {&pass}, {});
  const Region whole = pass.whole();
  Region middle;
  for (int axis = 0; axis < axisCount; ++axis)
    middle = middle.with(axis, whole.size(axis) / 2, whole.size(axis) / 2 + 1);
  Region page = whole;
  while (const auto cut = splitter.worthwhileCut(page, splitter.cost(page))) {
    page = cut->halves[cut->halves[0].contains(middle) ? 0 : 1];
  }

  if (splitter.cost(page).bytes > state.budget.pageBytes) return INFINITY;

  const PassGraph graph(pass);
  const auto effortPerCell = [&](const Region& region) {
    double effort = 0;
    for (const PassGraph::Need& need : graph.needs(region)) {
      if (!need.pass->source) effort += ownCost(state, *need.pass, need.region).effort;
    }
    return effort / region.cells();
  };
  return pass.source ? 1 : effortPerCell(page) / effortPerCell(whole);
}

}  // namespace diptych
