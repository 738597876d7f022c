#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "core/data/key.h"
#include "core/engine/cache/claims.h"

namespace diptych {

/// Remembers recent small results on the host, such as reductions. A key always names one type. Thread-safe.
class Memo {
 public:
  explicit Memo(std::size_t capacityBytes) : capacity_(capacityBytes) {}

  template <class T>
  std::shared_ptr<const T> find(Key key) {
    const std::scoped_lock lock(mutex_);
    return std::static_pointer_cast<const T>(use(key));
  }

  void keep(Key key, std::shared_ptr<const void> value, std::size_t bytes);

  /// The remembered value, or else that of `make`, which only one thread runs at a time.
  template <class Make, class T = std::invoke_result_t<Make>>
  std::shared_ptr<const T> obtain(Key key, const Make& make) {
    const std::shared_ptr<void> claim = making_.hold(key);
    if (auto found = find<T>(key)) return found;
    auto value = std::make_shared<const T>(make());
    std::size_t bytes = sizeof(T);
    if constexpr (requires { value->data(); }) bytes += value->size() * sizeof(*value->data());
    keep(key, value, bytes);
    return value;
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const void> value;
    std::size_t bytes;
  };

  std::shared_ptr<const void> use(Key key);

  std::size_t capacity_, bytes_ = 0;
  std::mutex mutex_;
  std::list<Entry> newestFirst_;
  Claims<Key> making_;
};

}  // namespace diptych
