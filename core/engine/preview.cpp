#include "core/engine/preview.h"

#include <algorithm>
#include <optional>

#include "core/engine/sweep.h"
#include "core/engine/view_window.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// Work expected to take longer than this starts with a coarse result.
constexpr double longestWaitSeconds = 0.06;
/// Without one, a patch is shown unfinished this often.
constexpr double unfinishedEverySeconds = 0.3;

Patch emptyPatch(const ViewWindow& window) {
  Patch patch{.region = window.region, .shrink = window.shrink, .exact = true};
  if (!window.full) return patch;
  patch.full = patch.description = window.full->description;
  if (window.region.empty()) return patch;
  patch.description = window.shrunk->description.cropped(window.region);
  patch.description.encoding = {};
  patch.region = window.shrunk->neededOf(0, window.region);
  patch.values.assign(window.region.cells() * patch.full.channels, kernels::notANumber);
  return patch;
}

class Previewer {
 public:
  Previewer(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<ViewRequest>& requests,
            const std::function<void(const Preview&)>& show, const Job& job)
      : engine_(engine),
        inputs_(inputs),
        recipe_(recipe),
        requests_(requests),
        show_(show),
        job_(job),
        cancelled_(job.stop, Stopper{stop_}) {
    job_.stop = stop_.get_token();
  }

  void run() {
    const Plan sketch = sketchPlan(inputs_, recipe_);
    if (!sketch.error.empty()) throw Error(ErrorCode::usage, sketch.error);
    preview_.steps = sketch.steps;
    std::int64_t factor = 0;
    double seconds = 0;
    for (const ViewRequest& request : requests_) {
      const ViewWindow window = windowOf(sketch, request);
      auto patch = window.full ? engine_.state().memo.find<Patch>(window.key()) : nullptr;
      if (!patch && !window.region.empty()) {
        seconds += estimateSeconds(engine_.state(), *window.shrunk, window.region);
        const std::int64_t shrink = std::min(window.shrink[0], window.shrink[1]);
        factor = factor == 0 ? shrink : std::min(factor, shrink);
      }
      preview_.patches.push_back(patch ? patch : placeholder(window));
    }

    const Description& input = inputs_.image.description;
    if (seconds > longestWaitSeconds && factor > 1 && input.dimensions() == 2 && input.kind != Kind::signals) {
      showCoarse(sketch, factor);
    }
    const Plan plan = makePlan(engine_, inputs_, recipe_, job_.part(0, 0));
    preview_.steps = plan.steps;
    for (std::size_t i = 0; i < requests_.size(); ++i) fill(i, windowOf(plan, requests_[i]), nullptr);
    preview_.final = true;
    publish();
  }

 private:
  struct Stopper {
    std::stop_source source;
    void operator()() const { source.request_stop(); }
  };

  static std::shared_ptr<const Patch> placeholder(ViewWindow window) {
    const bool missesData = window.region.empty();
    window.region.end = window.region.begin;
    Patch patch = emptyPatch(window);
    patch.exact = missesData;
    return std::make_shared<Patch>(std::move(patch));
  }

  void showCoarse(const Plan& sketch, std::int64_t factor) {
    std::optional<Plan> coarse;
    try {
      coarse = makeCoarsePlan(engine_, inputs_, recipe_, factor, job_.part(0, 0));
    } catch (const Error& error) {
      // Sizes in cells may not survive coarsening; the exact result then has to be waited for.
      if (error.code() != ErrorCode::usage) throw;
      return;
    }
    for (std::size_t i = 0; i < requests_.size(); ++i) {
      if (!preview_.patches[i]->exact)
        fill(i, windowOf(*coarse, requests_[i]), passOf(sketch, requests_[i].side, requests_[i].layer));
    }
    hasCoarse_ = true;
    publish();
  }

  /// Computes one patch: exactly, or as a stand-in for a finer pass.
  void fill(std::size_t index, const ViewWindow& window, const PassPtr& standsFor) {
    Memo& memo = engine_.state().memo;
    if (window.full && !standsFor) {
      if (auto known = memo.find<Patch>(window.key())) {
        preview_.patches[index] = std::move(known);
        return;
      }
    }
    auto patch = std::make_shared<Patch>(emptyPatch(window));
    if (standsFor) patch->full = standsFor->description;
    if (!window.region.empty()) {
      patch->exact = false;
      computeValues(index, window, *patch);
      patch->exact = !standsFor;
      if (patch->exact) memo.keep(window.key(), patch, patch->values.size() * sizeof(float));
    }
    preview_.patches[index] = std::move(patch);
  }

  void computeValues(std::size_t index, const ViewWindow& window, Patch& patch) {
    const std::vector<Region> pages = splitIntoPages(engine_.state(), {window.shrunk}, window.region);
    std::mutex mutex;
    const Job part = job_.part(1. * index / requests_.size(), (index + 1.) / requests_.size());
    sweep(engine_, Purpose::view, pages.size(), part, [&](Evaluator& evaluator, std::size_t page) {
      const Tile tile = evaluator.onHost(*window.shrunk, pages[page]);
      const std::scoped_lock lock(mutex);
      copyCells(tile.region, tile.cellBytes(), tile.memory.get(), tile.layout,
                reinterpret_cast<std::byte*>(patch.values.data()), window.region);
      if (hasCoarse_ || pages.size() == 1 || secondsSince(start_) < preview_.seconds + unfinishedEverySeconds) return;
      preview_.patches[index] = std::make_shared<Patch>(patch);
      publish();
    });
  }

  void publish() {
    preview_.seconds = secondsSince(start_);
    show_(preview_);
    if (!superseded_) superseded_.emplace(job_.superseded, Stopper{stop_});
  }

  Engine& engine_;
  const Inputs& inputs_;
  const Recipe& recipe_;
  const std::vector<ViewRequest>& requests_;
  const std::function<void(const Preview&)>& show_;
  Job job_;
  std::stop_source stop_;
  std::stop_callback<Stopper> cancelled_;
  std::optional<std::stop_callback<Stopper>> superseded_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Preview preview_;
  bool hasCoarse_ = false;
};

}  // namespace

void preview(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<ViewRequest>& requests,
             const std::function<void(const Preview&)>& show, const Job& job) {
  try {
    Previewer(engine, inputs, recipe, requests, show, job).run();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cancelled || job.stop.stop_requested()) throw;
  }
}

std::vector<std::vector<float>> probe(Engine& engine, const Inputs& inputs, const Recipe& recipe,
                                      const std::vector<ProbeRequest>& requests, const Job& job) {
  const Plan plan = makePlan(engine, inputs, recipe, job);
  Evaluator evaluator(engine, Purpose::sweep, job.stop);
  std::vector<std::vector<float>> results;
  for (const ProbeRequest& request : requests) {
    std::vector<float>& values = results.emplace_back();
    const PassPtr pass = passOf(plan, request.side, request.layer);
    if (!pass) continue;
    const Grid& grid = pass->description.grid;
    const Vec3 index = grid.indexToWorld.inverse()(request.world);
    Region cell = layerOf(pass->description, request.wavelength, request.frame);
    for (int axis = 0; axis < 3; ++axis) {
      const double nearest = axis == zAxis && grid.size[axis] == 1 ? 0 : std::floor(index[axis] + 0.5);
      cell = nearest >= 0 && nearest < grid.size[axis] ? cell.with(axis, nearest, nearest + 1) : cell.with(axis, 0, 0);
    }
    if (cell.empty()) continue;
    const Tile tile = evaluator.onHost(*pass, cell);
    for (int channel = 0; channel < tile.channels; ++channel) values.push_back(tile.firstView().load(channel));
  }
  return results;
}

}  // namespace diptych
