#pragma once

#include "core/batch/sample_queue.h"
#include "core/feed/batch_in_making.h"

namespace diptych::detail {

class Group;

/// Makes an epoch's batches in order on threads of its own, a few ahead of whoever takes them.
class Epoch {
 public:
  /// `given` has the inputs of the items that have neither a name nor bytes, and is empty if there are none such.
  Epoch(std::shared_ptr<Loader> loader, std::int64_t number, std::int64_t firstBatch,
        std::vector<ItemStore::Opened> given);

  bool isOver() const { return nextBatch_ >= batches_; }
  /// Nothing if the batch is not ready in that time. Throws what is wrong with more than one sample.
  std::optional<LoadedBatch> next(std::chrono::milliseconds most);
  /// Ends its threads. A batch that they have not made is then cancelled.
  void stop();

 private:
  struct Share {
    BatchInMaking* batch = nullptr;
    std::int64_t firstSlot = 0;
    SampleQueue::Run run;
  };

  void work();
  Share take(std::int64_t wanted);
  std::vector<ItemStore::Opened> inputsOf(const Share& share, Stream& stream, const Job& job);
  /// Returns the bytes that it went through.
  std::size_t make(const Share& share, Group& group, const Job& job);
  void allowAhead();

  const std::shared_ptr<Loader> loader_;
  const std::vector<ItemStore::Opened> given_;
  EpochOrder order_;
  const std::int64_t batchSize_, samples_, batches_;
  std::int64_t nextBatch_;
  std::mutex mutex_;
  std::map<std::int64_t, BatchInMaking> inMaking_;
  SampleQueue queue_;  ///< Last, so that its threads end first.
};

}  // namespace diptych::detail
