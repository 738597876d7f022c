#include "core/batch/batch.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <thread>
#include <utility>

#include "core/batch/manifest.h"
#include "core/batch/naming.h"
#include "core/batch/store.h"
#include "core/batch/tiles.h"
#include "core/engine/engine.h"
#include "core/engine/export.h"
#include "core/io/channel_files.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/folder.h"
#include "core/io/storage/scratch.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t groupBytes = 64 << 20;
constexpr std::size_t largestGroup = 32;

/// An input while its samples are being made. They share its decoded values, and the last one lets go of them.
struct OpenItem {
  const BatchItem& item;
  std::once_flag opening;
  Inputs inputs;
  std::optional<Region> region;  ///< Its part of a mosaic.
  std::exception_ptr failure;
};

struct SampleTask {
  std::shared_ptr<OpenItem> open;
  std::int64_t sample = 0;
};

/// A sample whose input is open and whose files are named.
struct PlannedSample {
  std::shared_ptr<OpenItem> open;
  Output output;
  WriteOptions writing;
  std::vector<std::string> files;  ///< These two are relative to their folders.
  std::string labelsName;
  std::size_t bytes = 0;  ///< Of its input and its result.
};

/// Lets as many samples run at once as their inputs leave room for, and always one.
class Admission {
 public:
  explicit Admission(std::size_t bytes) : room_(bytes), capacity_(bytes) {}

  [[nodiscard]] std::shared_ptr<void> enter(std::size_t bytes) {
    bytes = std::min(bytes, capacity_);
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return room_ >= bytes; });
    room_ -= bytes;
    return {nullptr, [this, bytes](void*) {
              const std::scoped_lock again(mutex_);
              room_ += bytes;
              freed_.notify_all();
            }};
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t room_, capacity_;
};

std::size_t bytesOf(const OpenItem& open) {
  const Description& image = open.inputs.image.description;
  const std::size_t cellBytes =
      image.cellBytes() + (open.inputs.labels ? open.inputs.labels->description.cellBytes() : 0);
  return open.region.value_or(image.whole()).cells() * cellBytes;
}

/// Every thread takes the next sample through decoding, computing and encoding, which is how those overlap.
class BatchRun {
 public:
  BatchRun(const Batch& batch, const BatchObserver& observer, const Job& job)
      : batch_(batch),
        observer_(observer),
        job_(job),
        items_(listItems(batch)),
        admission_(fileBudget(batch.open.memoryBytes)) {}

  BatchReport run() {
    if (batch_.mosaic) openTiles();
    for (const Device device : batch_.devices) engines_.emplace_back(EngineOptions{device, batch_.open.memoryBytes});
    manifest_.emplace(batch_, items_);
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

    if (const auto pair = findNeighbours(std::move(footprints_))) {
      warn({"'" + pair->first + "' and '" + pair->second +
            "' touch, and their results may show a seam. Pass --mosaic."});
    }
    for (const Engine& engine : engines_) {
      for (const auto stage :
           {&Timings::planning, &Timings::reading, &Timings::moving, &Timings::computing, &Timings::writing}) {
        report_.timings.*stage += engine.timings().*stage;
      }
    }
    return report_;
  }

 private:
  void openTiles() {
    if (!batch_.labelsFolder.empty()) throw Error(ErrorCode::usage, "--mosaic takes no labels.");
    std::vector<fs::path> tiles;
    tiles.reserve(items_.size());
    for (const BatchItem& item : items_) tiles.emplace_back(item.input);
    mosaic_ = openMosaic(tiles, batch_.inputs.front(), batch_.open);
    warn(mosaic_->warnings);
    const Outline planned = outline({*mosaic_}, batch_.recipe);
    if (!planned.error.empty()) throw Error(ErrorCode::usage, planned.error);
    if (!coincide(planned.output.grid, mosaic_->description.grid)) {
      throw Error(ErrorCode::usage,
                  "--mosaic needs steps that keep the grid. For others, give the folder to diptych apply.");
    }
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
        PlannedSample sample = plan(std::exchange(task, {}));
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
      fail(item, error.what());
    }
  }

  void open(OpenItem& opened) {
    const BatchItem& item = opened.item;
    if (mosaic_) {
      opened.inputs = {*mosaic_};
      opened.region = regionOfTile(openDataset(item.input, batch_.open).description.grid, mosaic_->description);
      return;
    }
    if (item.labels.empty() && !batch_.labelsFolder.empty()) {
      throw fileError(item.input, "has no labels named '" + item.stem + "' in '" + batch_.labelsFolder.string() + "'.");
    }
    opened.inputs = openInputs(item.input, item.labels, batch_.open);
    const auto& [image, labels] = opened.inputs;
    warn(image.warnings);
    if (labels) warn(labels->warnings);
    if (image.description.kind != Kind::elevation || batch_.open.kind) return;
    const std::scoped_lock lock(mutex_);
    footprints_.push_back(footprintOf(item.name, image.description.grid));
  }

  PlannedSample plan(const SampleTask& task) {
    OpenItem& opened = *task.open;
    const BatchItem& item = opened.item;
    std::call_once(opened.opening, [&] {
      try {
        open(opened);
      } catch (...) {
        opened.failure = std::current_exception();
      }
    });
    if (opened.failure) std::rethrow_exception(opened.failure);

    Output output{.recipe = batch_.recipe, .type = batch_.type, .region = opened.region};
    output.recipe.sample = task.sample;
    if (!mosaic_) output.recipe.key = item.name;  // Tiles must share their draws to join.
    const Outline planned = outline(opened.inputs, output.recipe);
    if (!planned.error.empty()) throw Error(ErrorCode::usage, planned.error);

    const std::string stem = outputStem(batch_, item, task.sample);
    const std::string name = stem + imageExtension(batch_, item, planned.output);
    const std::string labelsName =
        batch_.labelsOutFolder.empty() ? "" : stem + labelsExtension(batch_, item, planned.output);
    output.path = batch_.outFolder / name;
    makeFolder(output.path.parent_path());
    if (!labelsName.empty()) {
      output.labelsPath = batch_.labelsOutFolder / labelsName;
      makeFolder(output.labelsPath.parent_path());
    }

    WriteOptions writing = batch_.write;
    writing.overwrite = true;  // The folder is this batch's, so what the manifest lacks is left from a crash.
    for (const auto* files :
         {&opened.inputs.image.files, opened.inputs.labels ? &opened.inputs.labels->files : nullptr}) {
      if (files) writing.protectedFiles.insert(writing.protectedFiles.end(), files->begin(), files->end());
    }
    writing.splitChannels = writing.splitChannels || (item.isCase && extensionOf(name) != ".npy");
    std::vector<std::string> files{name};
    if (writing.splitChannels && planned.output.kind != Kind::labels) {
      files.resize(planned.output.channels);
      for (int channel = 0; channel < planned.output.channels; ++channel) files[channel] = channelFile(name, channel);
    }
    const std::size_t resultBytes =
        opened.region.value_or(planned.output.whole()).cells() * (planned.output.channels + 1) * sizeof(float);
    return {task.open, output, writing, files, labelsName, bytesOf(opened) + resultBytes};
  }

  void makeInPages(Engine& engine, const PlannedSample& sample) {
    const std::shared_ptr<void> admitted = admission_.enter(sample.bytes);
    const ExportReport made = exportOutputs(engine, sample.open->inputs, {sample.output}, sample.writing, innerJob());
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

  void record(const PlannedSample& sample, const Recipe& drawn, const std::vector<std::string>& warnings) {
    manifest_->add(sample.open->item, sample.files, sample.labelsName, drawn);
    for (const std::string& warning : warnings) warnOfOutput(sample.output, warning);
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
  void tell(const std::function<void(const std::string&)>& listener, const std::string& message,
            const std::string& gist = {}) {
    const std::scoped_lock lock(mutex_);
    if (listener && told_.insert(gist.empty() ? message : gist).second) listener(message);
  }

  /// What a format loses, it loses in every output, so the first one speaks for all.
  void warnOfOutput(const Output& output, const std::string& warning) {
    for (const fs::path& path : {output.path, output.labelsPath}) {
      const std::string name = "'" + path.string() + "' ";
      if (warning.starts_with(name))
        return tell(observer_.warned, "an output such as " + warning, warning.substr(name.size()));
    }
    warn({warning});
  }

  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) tell(observer_.warned, warning);
  }

  void fail(const BatchItem& item, const std::string& message) {
    tell(observer_.failed,
         message.find(item.input) == std::string::npos ? "'" + item.input + "': " + message : message);
    count(report_.failed);
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    if (!fatal_) fatal_ = std::current_exception();
    stop_.request_stop();
  }

  const Batch& batch_;
  const BatchObserver& observer_;
  const Job& job_;
  const std::vector<BatchItem> items_;
  std::optional<Dataset> mosaic_;
  std::list<Engine> engines_;
  std::optional<Manifest> manifest_;
  Admission admission_;
  std::stop_source stop_;

  std::mutex mutex_;  // For all below.
  std::int64_t next_ = 0, end_ = 0, toMake_ = 0;
  std::shared_ptr<OpenItem> current_;
  BatchReport report_;
  std::vector<Footprint> footprints_;
  std::set<std::string> told_;
  std::exception_ptr fatal_;
};

}  // namespace

BatchReport runBatch(const Batch& batch, const BatchObserver& observer, const Job& job) {
  validate(batch.recipe);
  if (batch.outFolder.empty()) throw Error(ErrorCode::usage, "there is no folder for the outputs. Pass --out-dir DIR.");
  if (!batch.format.empty()) checkFormat("NAME" + imageExtension(batch, {}, {}));
  if (!batch.labelsOutFolder.empty() && batch.labelsFolder.empty() &&
      !std::ranges::all_of(batch.inputs, isSampleName)) {
    throw Error(ErrorCode::usage, "--labels-out-dir needs --labels-dir.");
  }
  try {
    return BatchRun(batch, observer, job).run();
  } catch (const fs::filesystem_error& failure) {
    throw fileError(failure.path1(), "cannot be used: " + failure.code().message() + ".");
  }
}

}  // namespace diptych
