#include "core/batch/sample_queue.h"

#include <algorithm>

namespace diptych::detail {

void SampleQueue::start(std::int64_t threads, const std::function<void(std::int64_t)>& work) {
  for (std::int64_t thread = 0; thread < threads; ++thread) {
    threads_.emplace_back([this, work, thread] {
      try {
        work(thread);
      } catch (...) {
        if (const std::scoped_lock lock(mutex_); !failure_) failure_ = std::current_exception();
        cancel();
      }
    });
  }
}

void SampleQueue::allow(std::int64_t upTo) {
  if (const std::scoped_lock lock(mutex_); upTo > allowed_) allowed_ = std::min(upTo, end_);
  offered_.notify_all();
}

SampleQueue::Run SampleQueue::take(const std::function<std::int64_t(Run)>& choose) {
  std::unique_lock lock(mutex_);
  offered_.wait(lock, stop(), [&] { return next_ < allowed_ || allowed_ == end_; });
  if (stop_.stop_requested() || next_ >= end_) return {};
  const std::int64_t begin = next_;
  next_ = std::clamp(choose({begin, allowed_}), begin + 1, allowed_);
  return {begin, next_};
}

void SampleQueue::finish(Run run) {
  const std::scoped_lock lock(mutex_);
  finishedEarly_[run.begin] = run.end;
  while (const auto following = finishedEarly_.extract(finished_)) finished_ = following.mapped();
  if (finished_ >= run.end) advanced_.notify_all();
}

bool SampleQueue::waitFor(std::int64_t upTo, std::chrono::milliseconds most) {
  std::unique_lock lock(mutex_);
  if (advanced_.wait_for(lock, stop(), most, [&] { return finished_ >= upTo; })) return true;
  if (failure_) std::rethrow_exception(failure_);
  return false;
}

std::exception_ptr SampleQueue::join() {
  threads_.clear();
  return failure_;
}

}  // namespace diptych::detail
