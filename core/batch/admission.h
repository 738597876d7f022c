#pragma once

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace diptych {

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

}  // namespace diptych
