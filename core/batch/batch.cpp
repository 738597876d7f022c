#include "core/batch/batch.h"

#include <algorithm>
#include <chrono>
#include <list>
#include <utility>

#include "core/batch/admission.h"
#include "core/batch/gpu_decoding.h"
#include "core/batch/manifest.h"
#include "core/batch/naming.h"
#include "core/batch/sample_planner.h"
#include "core/batch/sample_queue.h"
#include "core/batch/shared_range.h"
#include "core/batch/store.h"
#include "core/engine/engine_state.h"
#include "core/io/archives/archive.h"
#include "core/io/maps/vector_files.h"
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
    const std::stop_callback forward(job_.stop, [&] { queue_->cancel(); });
    queue_->start(workerCount(),
                  [this](std::int64_t thread) { work(*std::next(engines_.begin(), thread % std::ssize(engines_))); });
    const std::exception_ptr failure = queue_->join();
    manifest_->finish();
    writeAnnotations();
    if (failure) std::rethrow_exception(failure);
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
    const std::int64_t begin = boundary(index), end = boundary(index + 1);
    queue_ = std::make_unique<detail::SampleQueue>(detail::SampleQueue::Run{begin, end});
    queue_->allow(end);  // Each thread writes what it has made, so nothing piles up.
    for (std::int64_t i = begin; i < end; ++i) report_.alreadyThere += manifest_->has(items_[i / each], i % each);
    toMake_ = end - begin - report_.alreadyThere;
    if (observer_.planned) observer_.planned(toMake_);
  }

  std::vector<SampleTask> takeTasks(std::size_t wanted) {
    const std::int64_t each = batch_.count.value_or(1);
    std::vector<SampleTask> tasks;
    queue_->take([&](detail::SampleQueue::Run offered) {
      std::int64_t next = offered.begin;
      for (; next < offered.end && tasks.size() < wanted; ++next) {
        const BatchItem& item = items_[next / each];
        if (manifest_->has(item, next % each)) continue;
        if (!current_ || &current_->item != &item) current_ = std::make_shared<OpenItem>(item);
        tasks.push_back({current_, next % each});
      }
      return next;
    });
    return tasks;
  }

  void work(Engine& engine) {
    std::size_t wanted = 1;
    for (auto tasks = takeTasks(wanted); !tasks.empty(); tasks = takeTasks(wanted)) {
      job_.checkpoint();
      const std::size_t count = tasks.size();
      const std::size_t bytes = makeAll(engine, std::move(tasks));
      // Only a GPU gains from many samples to a launch.
      if (engine.device().isGpu()) wanted = std::clamp<std::size_t>(groupBytes * count / (bytes + 1), 1, largestGroup);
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
        // Contours are traced on other values than the result's, which only an export knows.
        const bool isVector = detail::namesVectorFormat(sample.output.path);
        if (sample.output.region || sample.bytes > share || isVector) return makeInPages(engine, sample);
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
    const detail::SampleTruth truth = truthOf(engine, sample);
    Inputs inputs = sample.open->inputs;
    decode(engine, {&inputs.image});
    WriteOptions writing = sample.writing;
    if (sample.output.region)
      writing.rangeToStretch = [&] { return detail::sharedRangeOf(engine, inputs, sample.output, innerJob()); };
    const ExportReport made = exportOutputs(engine, inputs, {sample.output}, writing, innerJob());
    record(sample, made.records.front(), truth, made.warnings);
  }

  void makeTogether(Engine& engine, const std::vector<PlannedSample>& group) {
    std::vector<SampleRequest> requests;
    requests.reserve(group.size());
    for (const PlannedSample& sample : group)
      requests.push_back({sample.open->inputs, sample.output.recipe, batch_.type});
    std::vector<Dataset*> images(requests.size());
    std::ranges::transform(requests, images.begin(), [](SampleRequest& request) { return &request.inputs.image; });
    decode(engine, images);
    std::vector<SampleResult> results;
    const auto compute = [&] { results = computeSamples(engine, requests, innerJob()); };
    toMake_ >= 4 * workerCount() ? onThisThreadOnly(compute) : compute();
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < group.size(); ++i) {
      attempt(group[i].open->item, [&] {
        const detail::SampleTruth truth = truthOf(engine, group[i]);
        record(group[i], results[i].record, truth,
               storeSample(results[i], group[i].output, group[i].writing, queue_->stop()));
      });
    }
    const std::scoped_lock lock(mutex_);
    report_.timings.writing += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void decode(Engine& engine, const std::vector<Dataset*>& images) const {
    if (!batch_.decodesOnGpu) return;
    const StageTimer timer(engine.state(), &Timings::reading);
    detail::decodeOnGpu(*engine.state().borrowStream(), images);
  }

  detail::SampleTruth truthOf(Engine& engine, const PlannedSample& sample) const {
    const BatchItem& item = sample.open->item;
    detail::SampleTruth truth{.classNumber = item.isRecord ? detail::classOfRecord(item.input) : std::nullopt};
    const std::optional<detail::AnnotationFiles>& annotations = planner_.annotations();
    if (!annotations) return truth;
    const Plan plan = makePlan(engine, sample.open->inputs, sample.output.recipe, innerJob(), batch_.type);
    truth.annotated = {
        sample.files.front(),
        {plan.output.grid.size[0], plan.output.grid.size[1]},
        detail::movedObjects(engine, plan, *annotations->find(item.stem), batch_.leastVisible, innerJob())};
    return truth;
  }

  /// Another shard may finish meanwhile, so the last word is of all that there is.
  void writeAnnotations() const {
    const std::optional<detail::AnnotationFiles>& annotations = planner_.annotations();
    for (std::vector<detail::AnnotatedOutput> written; annotations;) {
      std::vector<detail::AnnotatedOutput> outputs = manifest_->annotatedOutputs();
      if (outputs == written) return;
      detail::writeAnnotations(batch_.outFolder, *annotations, outputs);
      written = std::move(outputs);
    }
  }

  void record(const PlannedSample& sample, const Recipe& drawn, const detail::SampleTruth& truth,
              const Warnings& warnings) {
    manifest_->add(sample.open->item, sample.files, sample.labelsName, drawn, sample.open->stamps, truth);
    for (const Message& warning : warnings.messages()) warnOfOutput(sample.output, warning);
    count(report_.written);
  }

  Job innerJob() const { return {.stop = queue_->stop(), .giveWay = job_.giveWay}; }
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

  Batch batch_;
  const BatchObserver& observer_;
  const Job& job_;

  std::int64_t toMake_ = 0;
  std::shared_ptr<OpenItem> current_;  ///< For whoever is taking samples.

  std::mutex mutex_;  // For this group.
  BatchReport report_;
  std::set<std::string> told_;

  const std::vector<BatchItem> items_;
  SamplePlanner planner_;
  std::list<Engine> engines_;
  std::optional<Manifest> manifest_;
  Admission admission_;
  std::unique_ptr<detail::SampleQueue> queue_;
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
      !std::ranges::all_of(
          batch.inputs, [](const std::string& input) { return isSampleName(input) || extensionOf(input) == ".tar"; })) {
    throw usageError("--labels-out-dir needs --labels-dir.");
  }
  if (batch.decodesOnGpu && !std::ranges::all_of(batch.devices, &Device::isGpu))
    throw Error(ErrorCode::device, "--decoder gpu needs a GPU. Leave it out to decode on the CPU.");
  [[maybe_unused]] const auto starting =
      batch.decodesOnGpu ? detail::startGpuDecoders(batch.devices) : std::future<void>();
  try {
    return BatchRun(batch, observer, job).run();
  } catch (const fs::filesystem_error& failure) {
    throw fileError(failure.path1(), "cannot be used: " + failure.code().message() + ".");
  }
}

}  // namespace diptych
