#include "kernels/runtime/buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "kernels/runtime/cuda_check.h"

namespace diptych {

Buffer allocateOnHost(std::size_t bytes) {
  constexpr std::size_t cacheLine = 64, hugePage = std::size_t{2} << 20;
  const auto exhausted = [&] {
    return Error(ErrorCode::outOfMemory, "there is no room in memory for " + std::to_string(bytes >> 20) + " MB.");
  };
  if (bytes < 2 * hugePage) {
    void* memory = nullptr;
    if (posix_memalign(&memory, cacheLine, std::max(bytes, cacheLine)) != 0) throw exhausted();
    return {static_cast<std::byte*>(memory), std::free};
  }
  // Mapped, so that it goes back to the system at once; in huge pages, which are far quicker to touch first.
  const std::size_t mapped = (bytes + hugePage - 1) / hugePage * hugePage;
  void* memory = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw exhausted();
  madvise(memory, mapped, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), [mapped](std::byte* start) { munmap(start, mapped); }};
}

Buffer allocatePinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "pin host memory");
  return {static_cast<std::byte*>(memory), cudaFreeHost};
}

}  // namespace diptych
