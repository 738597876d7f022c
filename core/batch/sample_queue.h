#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace diptych::detail {

/// Numbered samples, which threads take in order and finish in any. None is taken beyond what has been allowed.
class SampleQueue {
 public:
  struct Run {
    std::int64_t begin = 0, end = 0;
    bool empty() const { return begin == end; }
  };

  explicit SampleQueue(Run all) : end_(all.end), next_(all.begin), allowed_(all.begin), finished_(all.begin) {}
  SampleQueue(const SampleQueue&) = delete;
  SampleQueue& operator=(const SampleQueue&) = delete;
  ~SampleQueue() { cancel(); }

  /// The first failure of any thread cancels the rest.
  void start(std::int64_t threads, const std::function<void(std::int64_t thread)>& work);
  void allow(std::int64_t upTo);
  void cancel() { stop_.request_stop(); }
  std::stop_token stop() const { return stop_.get_token(); }

  /// Waits for the next samples. `choose` says where the run ends, within what is on offer, and is called for one run
  /// at a time. Empty once all are taken, or the queue is cancelled.
  Run take(const std::function<std::int64_t(Run offered)>& choose);
  void finish(Run run);

  /// False if the samples before `upTo` are not all finished in that time. Throws a failure that keeps them from it.
  bool waitFor(std::int64_t upTo, std::chrono::milliseconds most);
  /// Waits for the threads, and returns the first failure, if there was one.
  std::exception_ptr join();

 private:
  const std::int64_t end_;
  std::mutex mutex_;
  std::condition_variable_any offered_, advanced_;
  std::int64_t next_, allowed_, finished_;
  std::map<std::int64_t, std::int64_t> finishedEarly_;  ///< Runs, by where they begin.
  std::exception_ptr failure_;
  std::stop_source stop_;
  std::vector<std::jthread> threads_;
};

}  // namespace diptych::detail
