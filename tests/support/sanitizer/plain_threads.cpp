#include <algorithm>
#include <future>
#include <utility>
#include <vector>

#include "kernels/runtime/parallel.h"

// Takes the place of `parallel.cpp` under ThreadSanitizer, which cannot see how oneTBB's threads wait for each other.
namespace diptych {
namespace {

constexpr int threadCount = 3;
thread_local bool staysOnThread = false;

}  // namespace

void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& body) {
  const std::int64_t share = std::max(grain, count / threadCount + 1);
  if (count <= share || staysOnThread) return count > 0 ? body(0, count) : void();
  std::vector<std::future<void>> parts;
  for (std::int64_t first = 0; first < count; first += share) {
    parts.push_back(std::async(std::launch::async,
                               [&, first] { onThisThreadOnly([&] { body(first, std::min(first + share, count)); }); }));
  }
  for (std::future<void>& part : parts) part.get();
}

void onThisThreadOnly(const std::function<void()>& work) {
  const std::shared_ptr<void> restore(nullptr,
                                      [was = std::exchange(staysOnThread, true)](void*) { staysOnThread = was; });
  work();
}

int cpuThreads() { return threadCount; }

std::shared_ptr<void> limitCpuThreads(int /*threads*/) { return nullptr; }

}  // namespace diptych
