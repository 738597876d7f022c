#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace diptych::detail {

/// How items are dealt out to batches and ranks.
struct Dealing {
  std::int64_t batchSize = 1;
  std::uint64_t seed = 0;
  bool shuffles = true, dropsLast = false;
  std::int64_t rank = 0, worldSize = 1;
  std::optional<std::int64_t> stepsPerEpoch;  ///< Epochs are then cut from one endless round of the items.
};

struct Visit {
  std::int64_t item = 0;
  std::uint64_t sample = 0;  ///< How often the item has come before.
  bool isRepeat = false;     ///< Another rank has it too; it only evens out their shares.
};

/// One rank's samples of one epoch. For one thread at a time.
class EpochOrder {
 public:
  EpochOrder(std::int64_t items, const Dealing& dealing, std::int64_t epoch)
      : items_(items), dealing_(dealing), epoch_(epoch) {}

  std::int64_t samples() const;
  std::int64_t batches() const { return (samples() + dealing_.batchSize - 1) / dealing_.batchSize; }
  Visit operator[](std::int64_t position);

 private:
  std::int64_t itemAt(std::int64_t round, std::int64_t place);

  std::int64_t items_;
  Dealing dealing_;
  std::int64_t epoch_;
  std::int64_t shuffledRound_ = -1;
  std::vector<std::int64_t> shuffled_;
};

}  // namespace diptych::detail
