#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>

namespace diptych {

/// Lets one thread at a time hold a name, so that a value which several want is made once.
template <class Name>
class Claims {
 public:
  /// Waits until nobody holds the name, and holds it while the handle lives.
  [[nodiscard]] std::shared_ptr<void> hold(const Name& name) {
    {
      std::unique_lock lock(mutex_);
      released_.wait(lock, [&] { return !held_.contains(name); });
      held_.insert(name);
    }
    return {nullptr, [this, name](void*) {
              const std::scoped_lock lock(mutex_);
              held_.erase(name);
              released_.notify_all();
            }};
  }

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  std::set<Name> held_;
};

}  // namespace diptych
