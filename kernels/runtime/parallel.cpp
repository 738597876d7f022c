#include "kernels/runtime/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

namespace diptych {
namespace {

thread_local bool staysOnThread = false;

}  // namespace

void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& body) {
  if (count <= 0) return;
  if (count <= grain || staysOnThread) return body(0, count);
  // Isolated, so that a thread that holds a lock and waits here never picks up other work that wants the lock.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count, std::max<std::int64_t>(grain, 1)),
                      [&](const auto& range) { body(range.begin(), range.end()); });
  });
}

void onThisThreadOnly(const std::function<void()>& work) {
  const std::shared_ptr<void> restore(nullptr,
                                      [was = std::exchange(staysOnThread, true)](void*) { staysOnThread = was; });
  work();
}

int cpuThreads() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

std::shared_ptr<void> limitCpuThreads(int threads) {
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, std::max(threads, 1));
}

}  // namespace diptych
