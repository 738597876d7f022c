#include "core/engine/paging/sweep.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace diptych {

void sweep(Engine& engine, Purpose purpose, std::size_t pages, const Job& job,
           const std::function<void(Evaluator&, std::size_t)>& work) {
  std::stop_source stop;
  const std::stop_callback forward(job.stop, [&] { stop.request_stop(); });
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t done = 0;
  std::exception_ptr failure;

  const auto lane = [&] {
    try {
      Evaluator evaluator(engine, purpose, stop.get_token());
      for (std::size_t page = next++; page < pages; page = next++) {
        job.checkpoint();
        throwIfStopped(stop.get_token());
        work(evaluator, page);
        const std::scoped_lock lock(mutex);
        job.report(static_cast<double>(++done) / pages);
      }
    } catch (...) {
      if (const std::scoped_lock lock(mutex); !failure) failure = std::current_exception();
      stop.request_stop();
    }
  };
  {
    std::vector<std::jthread> others(std::clamp<std::size_t>(pages, 1, engine.state().budget.lanes) - 1);
    for (std::jthread& thread : others) thread = std::jthread(lane);
    lane();
  }
  if (failure) std::rethrow_exception(failure);
}

void Turnstile::pass(std::size_t page, const std::stop_token& stop, const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  turned_.wait(lock, stop, [&] { return next_ == page; });
  throwIfStopped(stop);
  work();
  ++next_;
  turned_.notify_all();
}

}  // namespace diptych
