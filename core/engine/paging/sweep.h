#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "core/data/job.h"
#include "core/engine/paging/evaluator.h"

namespace diptych {

/// Runs `work(evaluator, page)` for each page number, started in order, on as many lanes as the budget has: that is how
/// reading, moving, computing and writing overlap. The first failure stops the rest and is passed on.
void sweep(Engine& engine, Purpose purpose, std::size_t pages, const Job& job,
           const std::function<void(Evaluator&, std::size_t page)>& work);

/// Lets the pages of a sweep through one at a time and in order, so that a file's bytes do not depend on timing.
class Turnstile {
 public:
  void pass(std::size_t page, const std::stop_token& stop, const std::function<void()>& work);

 private:
  std::mutex mutex_;
  std::condition_variable_any turned_;
  std::size_t next_ = 0;
};

}  // namespace diptych
