#include "core/feed/epoch.h"

#include <algorithm>
#include <bit>

#include "core/engine/paging/group.h"
#include "core/feed/delivery.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

/// A thread takes as many samples at once as have about this many bytes, since only a GPU gains from more.
constexpr std::size_t groupBytes = 48 << 20;
constexpr std::int64_t largestGroup = 32;

/// Where one pass's values go.
struct Destination {
  Tensor tensor;
  Encoding stored;
};

std::size_t bytesOf(const Description& data) { return data.whole().cells() * data.cellBytes(); }

/// Integers keep their mark for nodata, and reals have NaN.
Encoding storedIn(const Tensor& tensor, const Description& data) {
  return isInteger(valueTypeFor(tensor.element)) ? arrayEncodingOf(data) : Encoding{};
}

}  // namespace

Epoch::Epoch(std::shared_ptr<Loader> loader, std::int64_t number, std::int64_t firstBatch,
             std::vector<ItemStore::Opened> given)
    : loader_(std::move(loader)),
      given_(std::move(given)),
      order_(loader_->orderOf(number)),
      batchSize_(loader_->options.dealing.batchSize),
      samples_(order_.samples()),
      batches_(order_.batches()),
      nextBatch_(firstBatch),
      queue_({std::min(firstBatch * batchSize_, samples_), samples_}) {
  allowAhead();
  queue_.start(loader_->options.threads, [this](std::int64_t) { onThisThreadOnly([this] { work(); }); });
}

void Epoch::allowAhead() {
  const LoaderOptions& options = loader_->options;
  const std::int64_t ahead = std::max(options.batchesAhead, divideUp(2L * options.threads, batchSize_));
  queue_.allow((nextBatch_ + ahead) * batchSize_);
}

std::optional<LoadedBatch> Epoch::next(std::chrono::milliseconds most) {
  if (!queue_.waitFor(std::min((nextBatch_ + 1) * batchSize_, samples_), most)) {
    throwIfStopped(queue_.stop());
    return std::nullopt;
  }
  std::unique_lock lock(mutex_);
  const auto made = inMaking_.extract(nextBatch_++);
  lock.unlock();
  allowAhead();
  return made.mapped().take();
}

void Epoch::stop() {
  queue_.cancel();
  queue_.join();
}

Epoch::Share Epoch::take(std::int64_t wanted) {
  Share share;
  share.run = queue_.take([&](SampleQueue::Run offered) {
    const std::int64_t number = offered.begin / batchSize_, end = std::min((number + 1) * batchSize_, samples_);
    share.firstSlot = offered.begin % batchSize_;
    std::vector<Visit> visits;
    for (std::int64_t position = offered.begin; share.firstSlot == 0 && position < end; ++position)
      visits.push_back(order_[position]);
    const std::scoped_lock lock(mutex_);
    share.batch = &inMaking_.try_emplace(number, *loader_, std::move(visits)).first->second;
    return std::min(offered.begin + wanted, end);
  });
  return share;
}

void Epoch::work() {
  const Job job{.stop = queue_.stop()};
  Group group(loader_->engine, job.stop);
  std::int64_t wanted = 1;
  for (Share share = take(wanted); !share.run.empty(); share = take(wanted)) {
    const std::int64_t count = share.run.end - share.run.begin;
    const std::size_t bytes = make(share, group, job);
    share.batch->finish(group.evaluator().stream(), count);
    queue_.finish(share.run);
    // A power of two divides the usual batches evenly, and nvJPEG starts anew for each other count.
    if (loader_->engine.device().isGpu())
      wanted = std::bit_floor(std::clamp<std::size_t>(groupBytes * count / (bytes + 1), 1, largestGroup));
  }
}

std::vector<ItemStore::Opened> Epoch::inputsOf(const Share& share, Stream& stream, const Job& job) {
  std::vector<ItemStore::Opened> opened;
  std::vector<std::int64_t> stored;
  for (std::int64_t i = 0; i < share.run.end - share.run.begin; ++i) {
    const std::int64_t item = (*share.batch)[share.firstSlot + i].visit.item;
    if (!opened.emplace_back(given_.empty() ? nullptr : given_[item])) stored.push_back(item);
  }
  std::vector<ItemStore::Opened> fetched = loader_->store.fetch(stream, stored, job);
  auto next = fetched.begin();
  for (ItemStore::Opened& each : opened) {
    if (!each) each = std::move(*next++);
  }
  return opened;
}

std::size_t Epoch::make(const Share& share, Group& group, const Job& job) {
  const LoaderOptions& options = loader_->options;
  const std::optional<ValueType> type = options.element ? std::optional(valueTypeFor(*options.element)) : std::nullopt;
  Stream& stream = group.evaluator().stream();
  BatchInMaking& batch = *share.batch;
  std::vector<Destination> destinations;
  const auto deliver = [&](const OutputPass& output, const Tensor& all, std::int64_t slot) {
    Destination to{all[slot], storedIn(all, output.description)};
    if (group.add(output.pass)) return destinations.push_back(std::move(to));
    if (!computeInto(loader_->engine, output.pass, output.pass->whole(), to.tensor, to.stored, job))
      batch.warn(misfitWarning(all.element));
  };

  Recipe recipe = options.recipe;
  std::size_t bytes = 0;
  std::int64_t slot = share.firstSlot - 1;
  for (const ItemStore::Opened& opened : inputsOf(share, stream, job)) {
    BatchInMaking::Sample& sample = batch[++slot];
    const LoaderItem& item = loader_->store.items[sample.visit.item];
    sample.classNumber = item.classNumber ? item.classNumber : opened->classNumber;
    recipe.key = item.key;
    recipe.sample = sample.visit.sample;
    Plan plan;
    sample.failure = opened->failure ? opened->failure : failureOf([&] {
      const Inputs& own = opened->inputs;
      plan = options.layers.empty()
                 ? makePlan(loader_->engine, own, recipe, job, type)
                 : makePlan(loader_->engine, {own.image, own.labels, options.layers}, recipe, job, type);
      if (item.annotations)
        sample.annotations = moved(loader_->engine, plan, *item.annotations, options.leastVisible, job);
    });
    if (sample.failure) continue;

    for (const Warnings& warnings : {opened->inputs.warnings(), warningsOf(plan, recipe)}) {
      for (const Message& warning : warnings.messages()) batch.warn(warning);
    }
    const OutputPass image = outputPassOf(plan, type);
    batch.admit(stream, slot, image.description, plan.labels ? &plan.labels->description : nullptr);
    sample.failure = failureOf([&] {
      const LoadedBatch& tensors = batch.tensors();
      if (tensors.images) deliver(image, *tensors.images, slot);
      if (tensors.labels) deliver({plan.labels, plan.labels->description}, *tensors.labels, slot);
    });
    bytes += bytesOf(opened->inputs.image.description) + bytesOf(image.description);
  }

  const Tiles tiles = group.launch();
  Copies copies;
  for (std::size_t i = 0; i < tiles.size(); ++i)
    addCopies(tiles[i], destinations[i].tensor, {}, destinations[i].stored, copies);
  if (!copies.empty() && !kernels::detail::rearrange(stream, copies))
    batch.warn(misfitWarning(destinations.front().tensor.element));
  return bytes;
}

}  // namespace diptych::detail
