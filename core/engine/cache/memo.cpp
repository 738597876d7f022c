#include "core/engine/cache/memo.h"

#include <algorithm>

namespace diptych {

std::shared_ptr<const void> Memo::use(Key key) {
  const auto entry = std::ranges::find(newestFirst_, key, &Entry::key);
  if (entry == newestFirst_.end()) return nullptr;
  newestFirst_.splice(newestFirst_.begin(), newestFirst_, entry);
  return entry->value;
}

void Memo::keep(Key key, std::shared_ptr<const void> value, std::size_t bytes) {
  constexpr std::size_t mostEntries = 1024;
  const std::scoped_lock lock(mutex_);
  newestFirst_.push_front({key, std::move(value), bytes});
  bytes_ += bytes;
  while (newestFirst_.size() > mostEntries || (bytes_ > capacity_ && newestFirst_.size() > 1)) {
    bytes_ -= newestFirst_.back().bytes;
    newestFirst_.pop_back();
  }
}

}  // namespace diptych
