#include "core/batch/batch.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <list>
#include <thread>

#include "core/batch/manifest.h"
#include "core/batch/naming.h"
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
      auto engine = engines_.begin();
      while (std::ssize(workers) < std::max<std::int64_t>(cpuThreads(), std::ssize(engines_))) {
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

  std::optional<SampleTask> takeTask() {
    const std::scoped_lock lock(mutex_);
    const std::int64_t each = batch_.count.value_or(1);
    for (; next_ < end_ && !stop_.stop_requested(); ++next_) {
      const BatchItem& item = items_[next_ / each];
      if (manifest_->has(item, next_ % each)) continue;
      if (!current_ || &current_->item != &item) current_.reset(new OpenItem{item});
      return SampleTask{current_, next_++ % each};
    }
    return std::nullopt;
  }

  void work(Engine& engine) {
    while (const std::optional<SampleTask> task = takeTask()) {
      try {
        job_.checkpoint();
        make(engine, *task);
        count(report_.written);
      } catch (const Error& error) {
        const bool ofThisSample = error.code() == ErrorCode::file || error.code() == ErrorCode::usage;
        ofThisSample ? fail(task->open->item, error.what()) : abandon();
      } catch (...) {
        abandon();
      }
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

  void make(Engine& engine, const SampleTask& task) {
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
    writing.splitChannels = writing.splitChannels || (item.isCase && extensionOf(name) != ".npy");
    const std::shared_ptr<void> admitted = admission_.enter(bytesOf(opened));
    const ExportReport made =
        exportOutputs(engine, opened.inputs, {output}, writing, {.stop = stop_.get_token(), .giveWay = job_.giveWay});

    std::vector<std::string> files{name};
    if (writing.splitChannels && planned.output.kind != Kind::labels) {
      files.resize(planned.output.channels);
      for (int channel = 0; channel < planned.output.channels; ++channel) files[channel] = channelFile(name, channel);
    }
    manifest_->add(item, files, labelsName, made.records.front());
    warn(made.warnings);
  }

  void count(std::int64_t& tally) {
    const std::scoped_lock lock(mutex_);
    ++tally;
    job_.report(1.0 * (report_.written + report_.failed) / toMake_);
  }

  /// Each message is passed on once, however many samples it concerns.
  void tell(const std::function<void(const std::string&)>& listener, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (listener && told_.insert(message).second) listener(message);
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
