#include "core/run/preview.h"

#include <algorithm>
#include <optional>

#include "core/engine/paging/sweep.h"
#include "core/engine/passes/whole_raster.h"
#include "core/run/resampled.h"
#include "core/run/search_guess.h"
#include "core/run/stand_ins.h"
#include "core/run/view_window.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// Work expected to take longer than this starts with a coarse result.
constexpr double longestWaitSeconds = 0.06;
/// Patches are shown unfinished this often.
constexpr double unfinishedEverySeconds = 0.3;

template <class Request>
std::vector<std::string> namesShown(const std::vector<Request>& requests) {
  std::vector<std::string> names;
  for (const Request& request : requests) {
    if (!request.name.empty()) names.push_back(request.name);
  }
  return names;
}

Patch emptyPatch(const ViewWindow& window) {
  Patch patch{.region = window.region, .shrink = window.shrink, .exact = true};
  if (!window.full) return patch;
  patch.full = patch.description = window.full->description;
  if (window.region.empty()) return patch;
  patch.description = window.shrunk->description.cropped(window.region);
  patch.description.encoding = {};
  patch.region = window.shrunk->neededOf(0, window.region);
  return patch;
}

void fillWithNodata(Patch& patch, const ViewWindow& window) {
  if (!window.region.empty())
    patch.values.assign(window.region.cells() * patch.description.channels, kernels::notANumber);
}

/// A patch in the making.
struct Draft {
  std::size_t request;
  ViewWindow window;
  bool exact;    ///< Or else it stands in for the pass that was asked for.
  Key wholeKey;  ///< Of the latest patch of several pages that showed all of that pass.
  std::shared_ptr<Patch> patch;
  std::shared_ptr<const Patch> backdrop;  ///< Shows where pages are still missing. May be null.
  std::vector<Region> pages, arrived;

  void copyPage(const Region& page, const std::byte* values, const Region& layout, Patch& target) const {
    copyCells(page, target.description.channels * sizeof(float), values, layout,
              reinterpret_cast<std::byte*>(target.values.data()), window.region);
  }

  std::shared_ptr<const Patch> soFar() const {
    const auto shown = std::make_shared<Patch>(*patch);
    if (!backdrop || backdrop->description.channels != patch->description.channels) return shown;
    shown->values = resampled(*backdrop, patch->description.grid);
    for (const Region& page : arrived) {
      copyPage(page, reinterpret_cast<const std::byte*>(patch->values.data()), window.region, *shown);
    }
    return shown;
  }
};

/// The drafts' pages in turns, so that the sides fill in together and share what is read for them.
std::vector<std::pair<Draft*, std::size_t>> inTurns(std::vector<Draft>& drafts) {
  std::vector<std::pair<Draft*, std::size_t>> pages;
  for (Draft& draft : drafts) {
    for (std::size_t page = 0; page < draft.pages.size(); ++page) pages.emplace_back(&draft, page);
  }
  std::ranges::stable_sort(pages, {}, [](const auto& page) { return 1. * page.second / page.first->pages.size(); });
  return pages;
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
    const Plan sketch = detail::planShowing(nullptr, inputs_, recipe_, namesShown(requests_));
    if (!sketch.error.empty()) throw Error(sketch.mistake, ErrorCode::usage);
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
    const detail::StandIns standIns(engine_, inputs_, recipe_, requests_);
    std::optional<Recipe> guess = withSearchesGuessed(engine_, inputs_, recipe_);
    if (standIns.areWanted()) guess = detail::StandIns::within(guess.value_or(recipe_));
    if (guess) {
      fill(planOf(*guess), sketch);
      publish();
    } else if (seconds > longestWaitSeconds && factor > 1 && input.dimensions() == 2 && input.kind != Kind::signals) {
      showCoarse(sketch, factor);
    }

    const Plan plan = planOf(recipe_);
    noteSearches(engine_, inputs_, recipe_, plan.steps);
    preview_.steps = plan.steps;
    fill(plan, plan);
    standIns.noteComputed();
    preview_.done = 1;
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

  Plan planOf(const Recipe& recipe, std::int64_t coarseness = 1) {
    const StageTimer timer(engine_.state(), &Timings::planning);
    return detail::planShowing(&engine_, inputs_, recipe, namesShown(requests_), job_.part(0, 0), coarseness);
  }

  void showCoarse(const Plan& sketch, std::int64_t factor) {
    std::optional<Plan> coarse;
    try {
      coarse = planOf(recipe_, factor);
    } catch (const Error& error) {
      // Sizes in cells may not survive coarsening; the exact result then has to be waited for.
      if (error.code() != ErrorCode::usage) throw;
      return;
    }
    fill(*coarse, sketch);
    publish();
  }

  /// Computes the patches of a plan, which is either the `wanted` one or stands in for it.
  void fill(const Plan& plan, const Plan& wanted) {
    std::vector<Draft> drafts;
    for (std::size_t i = 0; i < requests_.size(); ++i) {
      if (&plan != &wanted && preview_.patches[i]->exact) continue;
      if (std::optional<Draft> draft = start(i, plan, wanted)) drafts.push_back(std::move(*draft));
    }
    std::vector<const Pass*> passes(drafts.size());
    std::ranges::transform(drafts, passes.begin(), [](const Draft& draft) { return draft.window.shrunk.get(); });
    const Job rest = detail::makeWholeRasters(engine_, passes, job_);
    const auto pages = inTurns(drafts);
    std::mutex mutex;
    std::size_t arrived = 0;
    std::once_flag allocated;
    const auto allocate = [&] {
      std::call_once(allocated, [&] {
        for (const Draft& draft : drafts) fillWithNodata(*draft.patch, draft.window);
      });
    };
    // Fresh memory takes about as long as a quick page, so one lane sees to it while the others compute.
    sweep(engine_, Purpose::view, pages.size() + 1, rest, [&](Evaluator& evaluator, std::size_t task) {
      if (task == 0) return allocate();
      Draft& draft = *pages[task - 1].first;
      const Region& page = draft.pages[pages[task - 1].second];
      const Tile tile = evaluator.onHost(*draft.window.shrunk, page);
      allocate();
      const std::scoped_lock lock(mutex);
      draft.copyPage(page, tile.memory.get(), tile.layout, *draft.patch);
      draft.arrived.push_back(page);
      if (draft.arrived.size() == draft.pages.size()) finish(draft);
      if (++arrived == pages.size() || secondsSince(shownAt_) < unfinishedEverySeconds) return;
      if (draft.pages.size() == 1) return;  // Small views that blinked out one by one would only flicker.
      if (&plan == &wanted) preview_.done = 1. * arrived / pages.size();
      publishUnfinished(drafts);
    });
    preview_.complete = true;
  }

  /// Nothing if there is nothing to compute for the request.
  std::optional<Draft> start(std::size_t index, const Plan& plan, const Plan& wanted) {
    const ViewRequest& request = requests_[index];
    const ViewWindow window = windowOf(plan, request);
    const PassPtr asked = passOf(wanted, request.side, request.layer, request.name);
    const bool exact = !window.full || (asked && window.full->key == asked->key);
    Memo& memo = engine_.state().memo;
    std::shared_ptr<const Patch>& shown = preview_.patches[index];
    if (auto known = window.full && exact ? memo.find<Patch>(window.key()) : nullptr) {
      shown = std::move(known);
      return std::nullopt;
    }
    const auto patch = std::make_shared<Patch>(emptyPatch(window));
    if (asked) patch->full = asked->description;
    patch->exact = exact && window.region.empty();
    if (window.region.empty() || !asked) {
      fillWithNodata(*patch, window);
      shown = patch;
      return std::nullopt;
    }
    const Key wholeKey = asked->key.with("whole", request.wavelength, request.frame);
    const auto whole = memo.find<Patch>(wholeKey);
    return Draft{index,
                 window,
                 exact,
                 wholeKey,
                 patch,
                 shown->values.empty() ? whole : shown,
                 splitIntoPages(engine_.state(), {window.shrunk}, window.region)};
  }

  void finish(const Draft& draft) {
    Memo& memo = engine_.state().memo;
    const std::size_t bytes = draft.patch->values.size() * sizeof(float);
    draft.patch->exact = draft.exact;
    if (draft.exact) memo.keep(draft.window.key(), draft.patch, bytes);
    const Grid& grid = draft.window.shrunk->description.grid;
    if (draft.pages.size() > 1 && draft.patch->description.grid.size == grid.size)
      memo.keep(draft.wholeKey, draft.patch, bytes);
    preview_.patches[draft.request] = draft.patch;
  }

  void publishUnfinished(const std::vector<Draft>& drafts) {
    for (const Draft& draft : drafts) {
      if (draft.arrived.size() < draft.pages.size()) preview_.patches[draft.request] = draft.soFar();
    }
    publish();
  }

  void publish() {
    show_(preview_);
    shownAt_ = std::chrono::steady_clock::now();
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
  std::chrono::steady_clock::time_point shownAt_ = std::chrono::steady_clock::now();
  Preview preview_;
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
  const Plan plan = detail::planShowing(&engine, inputs, recipe, namesShown(requests), job);
  Evaluator evaluator(engine, Purpose::sweep, job.stop);
  std::vector<std::vector<float>> results;
  for (const ProbeRequest& request : requests) {
    std::vector<float>& values = results.emplace_back();
    const PassPtr pass = passOf(plan, request.side, request.layer, request.name);
    if (!pass) continue;
    const Grid& grid = pass->description.grid;
    const Vec3 index = grid.indexToWorld.inverse()(request.world);
    Region cell = imageRegion(pass->description, request.wavelength, request.frame);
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
