#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace diptych {

/// Runs `body(begin, end)` over [0, count) on the CPU's threads, in pieces of about `grain` or more.
/// The first exception is passed on.
void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& body);

/// Runs work whose `parallelFor`s stay on this thread, for when every core has such work of its own.
void onThisThreadOnly(const std::function<void()>& work);

/// How many threads CPU work may use.
int cpuThreads();

/// Caps `cpuThreads()` for the whole process while the returned handle lives.
[[nodiscard]] std::shared_ptr<void> limitCpuThreads(int threads);

}  // namespace diptych
