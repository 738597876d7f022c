#include "core/feed/epoch_order.h"

#include <numeric>

#include "core/data/region.h"
#include "core/recipe/random.h"

namespace diptych::detail {

std::int64_t EpochOrder::samples() const {
  if (dealing_.stepsPerEpoch) return *dealing_.stepsPerEpoch * dealing_.batchSize;
  if (dealing_.dropsLast) return items_ / dealing_.worldSize / dealing_.batchSize * dealing_.batchSize;
  return divideUp(items_, dealing_.worldSize);
}

Visit EpochOrder::operator[](std::int64_t position) {
  const bool endless = dealing_.stepsPerEpoch.has_value();
  const std::int64_t dealt = ((endless ? epoch_ * samples() : 0) + position) * dealing_.worldSize + dealing_.rank;
  const std::int64_t round = endless ? dealt / items_ : epoch_;
  return {itemAt(round, dealt % items_), static_cast<std::uint64_t>(round), !endless && dealt >= items_};
}

std::int64_t EpochOrder::itemAt(std::int64_t round, std::int64_t place) {
  if (!dealing_.shuffles) return place;
  if (round != shuffledRound_) {
    shuffled_.resize(items_);
    std::iota(shuffled_.begin(), shuffled_.end(), 0);
    // The standard's own shuffle differs between libraries.
    Random random(Key{}.with(dealing_.seed, "order", round));
    for (std::int64_t last = items_ - 1; last > 0; --last) std::swap(shuffled_[last], shuffled_[random.whole(0, last)]);
    shuffledRound_ = round;
  }
  return shuffled_[place];
}

}  // namespace diptych::detail
