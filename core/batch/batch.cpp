#include "core/batch/batch.h"

#include <algorithm>
#include <chrono>
#include <list>
#include <thread>
#include <utility>

#include "core/batch/admission.h"
#include "core/batch/manifest.h"
#include "core/batch/naming.h"
#include "core/batch/sample_planner.h"
#include "core/batch/shared_range.h"
#include "core/batch/store.h"
#include "core/engine/engine.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/scratch.h"
#include "core/steps/layers/layer_table.h"
#include "core/steps/validation.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t groupBytes = 64 << 20;
constexpr std::size_t largestGroup = 32;

/// Every thread takes the next sample through decoding, computing and encoding, which is how those overlap.
class BatchRun {
 public:
  BatchRun(const Batch& batch, const BatchObserver& observer, const Job& job)
      : batch_(batch),
        observer_(observer),
        job_(job),
        items_(listed()),
        planner_(batch_, items_, [this](const Message& warning) { warn(warning); }),
        admission_(fileBudget(batch.open.memoryBytes)) {}

  BatchReport run() {
    for (const Device device : batch_.devices) engines_.emplace_back(EngineOptions{device, batch_.open.memoryBytes});
    manifest_.emplace(batch_, items_, planner_.sharedStamp());
    planShare();
    {
      const std::stop_callback forward(job_.stop, [&] { stop_.request_stop(); });
      std::vector<std::jthread> workers;
      workers.reserve(workerCount());
      auto engine = engines_.begin();
      while (std::ssize(workers) < workerCount()) {
        workers.emplace_back([this, engine] { work(*engine); });
        if (++engine == engines_.end()) engine = engines_.begin();
      }
    }
    manifest_->finish();
    if (fatal_) std::rethrow_exception(fatal_);
    throwIfStopped(job_.stop);

    planner_.warnOfSeams();
    for (const Engine& engine : engines_) {
      for (const auto stage :
           {&Timings::planning, &Timings::reading, &Timings::moving, &Timings::computing, &Timings::writing}) {
        report_.timings.*stage += engine.timings().*stage;
      }
    }
    return report_;
  }

 private:
  std::vector<BatchItem> listed() {
    Warnings warnings;
    std::vector<BatchItem> items = listItems(batch_, warnings);
    for (const Message& warning : warnings.messages()) warn(warning);
    keepFormerRecipe(items);
    return items;
  }

  void keepFormerRecipe(const std::vector<BatchItem>& items) {
    if (!batch_.formerRecipe || batch_.write.overwrite || detail::wasBegunWith(batch_, items)) return;
    Batch former = batch_;
    former.recipe = *batch_.formerRecipe;
    if (!detail::wasBegunWith(former, items)) return;
    batch_ = former;
    warn({batch_.outFolder,
          "was begun with an earlier definition of the preset, and is finished with the steps in its batch.json.",
          {"Pass --overwrite to start afresh with the present one.", Remedy::Setting::startAfresh}});
  }

  /// A shard takes a run of the samples in order, so that few inputs are decoded by more than one.
  void planShare() {
    const std::int64_t each = batch_.count.value_or(1);
    const std::int64_t all = std::ssize(items_) * each;
    const auto [index, count] = batch_.shard;
    const auto boundary = [&](std::int64_t shard) { return shard * (all / count) + std::min(shard, all % count); };
    next_ = boundary(index);
    end_ = boundary(index + 1);
    for (std::int64_t i = next_; i < end_; ++i) report_.alreadyThere += manifest_->has(items_[i / each], i % each);
    toMake_ = end_ - next_ - report_.alreadyThere;
    if (observer_.planned) observer_.planned(toMake_);
  }

  std::vector<SampleTask> takeTasks(std::size_t wanted) {
    const std::scoped_lock lock(mutex_);
    const std::int64_t each = batch_.count.value_or(1);
    std::vector<SampleTask> tasks;
    for (; next_ < end_ && tasks.size() < wanted && !stop_.stop_requested(); ++next_) {
      const BatchItem& item = items_[next_ / each];
      if (manifest_->has(item, next_ % each)) continue;
      if (!current_ || &current_->item != &item) current_ = std::make_shared<OpenItem>(item);
      tasks.push_back({current_, next_ % each});
    }
    return tasks;
  }

  void work(Engine& engine) {
    try {
      std::size_t wanted = 1;
      for (auto tasks = takeTasks(wanted); !tasks.empty(); tasks = takeTasks(wanted)) {
        job_.checkpoint();
        const std::size_t count = tasks.size();
        const std::size_t bytes = makeAll(engine, std::move(tasks));
        // Only a GPU gains from many samples to a launch.
        if (engine.device().isGpu())
          wanted = std::clamp<std::size_t>(groupBytes * count / (bytes + 1), 1, largestGroup);
      }
    } catch (...) {
      abandon();
    }
  }

  /// Small samples are computed together and in memory, and large ones page by page. Returns the size of all.
  std::size_t makeAll(Engine& engine, std::vector<SampleTask> tasks) {
    const std::size_t share = fileBudget(batch_.open.memoryBytes) / workerCount();
    std::vector<PlannedSample> group;
    std::size_t held = 0;
    std::size_t all = 0;
    for (SampleTask& task : tasks) {
      attempt(task.open->item, [&] {
        PlannedSample sample = planner_.plan(std::exchange(task, {}));
        all += sample.bytes;
        if (sample.output.region || sample.bytes > share) return makeInPages(engine, sample);
        held += sample.bytes;
        group.push_back(std::move(sample));
      });
      if (held > share) {
        makeTogether(engine, std::exchange(group, {}));
        held = 0;
      }
    }
    makeTogether(engine, group);
    return all;
  }

  /// Keeps what is wrong with one sample from the others.
  void attempt(const BatchItem& item, const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::file && error.code() != ErrorCode::usage) throw;
      fail(item, error.message());
    }
  }

  void makeInPages(Engine& engine, const PlannedSample& sample) {
    const std::shared_ptr<void> admitted = admission_.enter(sample.bytes);
    const Inputs& inputs = sample.open->inputs;
    WriteOptions writing = sample.writing;
    if (sample.output.region)
      writing.rangeToStretch = [&] { return detail::sharedRangeOf(engine, inputs, sample.output, innerJob()); };
    const ExportReport made = exportOutputs(engine, inputs, {sample.output}, writing, innerJob());
    record(sample, made.records.front(), made.warnings);
  }

  void makeTogether(Engine& engine, const std::vector<PlannedSample>& group) {
    std::vector<SampleRequest> requests;
    requests.reserve(group.size());
    for (const PlannedSample& sample : group)
      requests.push_back({sample.open->inputs, sample.output.recipe, batch_.type});
    std::vector<SampleResult> results;
    const auto compute = [&] { results = computeSamples(engine, requests, innerJob()); };
    toMake_ >= 4 * workerCount() ? onThisThreadOnly(compute) : compute();
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < group.size(); ++i) {
      attempt(group[i].open->item, [&] {
        record(group[i], results[i].record,
               storeSample(results[i], group[i].output, group[i].writing, stop_.get_token()));
      });
    }
    const std::scoped_lock lock(mutex_);
    report_.timings.writing += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void record(const PlannedSample& sample, const Recipe& drawn, const Warnings& warnings) {
    manifest_->add(sample.open->item, sample.files, sample.labelsName, drawn, sample.open->stamps);
    for (const Message& warning : warnings.messages()) warnOfOutput(sample.output, warning);
    count(report_.written);
  }

  Job innerJob() const { return {.stop = stop_.get_token(), .giveWay = job_.giveWay}; }
  std::int64_t workerCount() const { return std::max<std::int64_t>(cpuThreads(), std::ssize(engines_)); }

  void count(std::int64_t& tally) {
    const std::scoped_lock lock(mutex_);
    ++tally;
    job_.report(1.0 * (report_.written + report_.failed) / toMake_);
  }

  /// Each message is passed on once, however many samples it concerns.
  void tell(const std::function<void(const Message&)>& listener, const std::function<void(const std::string&)>& reader,
            const Message& message, const Message& gist) {
    const std::scoped_lock lock(mutex_);
    if (!told_.insert(gist.text()).second) return;
    if (listener) listener(message);
    if (reader) reader(message.text());
  }

  void warn(const Message& warning) { tell(observer_.onWarning, observer_.warned, warning, warning); }

  /// What a format loses, it loses in every output, so the first one speaks for all.
  void warnOfOutput(const Output& output, const Message& warning) {
    if (warning.file.empty() || (warning.file != output.path && warning.file != output.labelsPath))
      return warn(warning);
    const Message example{.cause = "an output such as " + aboutFile(warning.file, warning.cause),
                          .remedy = warning.remedy};
    tell(observer_.onWarning, observer_.warned, example, {.cause = warning.cause});
  }

  void fail(const BatchItem& item, const Message& failure) {
    const Message named = failure.file == item.input ? failure : failure.within("'" + item.input + "'");
    tell(observer_.onFailure, observer_.failed, named, named);
    count(report_.failed);
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    if (!fatal_) fatal_ = std::current_exception();
    stop_.request_stop();
  }

  Batch batch_;
  const BatchObserver& observer_;
  const Job& job_;

  std::mutex mutex_;  // For this group.
  std::int64_t next_ = 0, end_ = 0, toMake_ = 0;
  std::shared_ptr<OpenItem> current_;
  BatchReport report_;
  std::set<std::string> told_;
  std::exception_ptr fatal_;

  const std::vector<BatchItem> items_;
  SamplePlanner planner_;
  std::list<Engine> engines_;
  std::optional<Manifest> manifest_;
  Admission admission_;
  std::stop_source stop_;
};

}  // namespace

BatchReport runBatch(const Batch& batch, const BatchObserver& observer, const Job& job) {
  validate(batch.recipe);
  std::vector<std::string> layers{inputLayer, labelsLayer};
  for (const auto& [name, layer] : batch.layers) layers.push_back(name);
  detail::requireLayers(batch.recipe, std::move(layers));
  if (batch.outFolder.empty()) throw usageError("there is no folder for the outputs. Pass --out-dir DIR.");
  if (!batch.format.empty()) checkFormat("NAME" + imageExtension(batch, {}, {}));
  if (!batch.labelsOutFolder.empty() && batch.labelsFolder.empty() &&
      !std::ranges::all_of(batch.inputs, isSampleName)) {
    throw usageError("--labels-out-dir needs --labels-dir.");
  }
  try {
    return BatchRun(batch, observer, job).run();
  } catch (const fs::filesystem_error& failure) {
    throw fileError(failure.path1(), "cannot be used: " + failure.code().message() + ".");
  }
}

}  // namespace diptych
