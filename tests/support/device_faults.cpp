#include "tests/support/device_faults.h"

#include <atomic>
#include <cstdint>

#include "kernels/runtime/error.h"
#include "kernels/runtime/stream.h"

namespace diptych::test {
namespace {

std::atomic<std::int64_t> waitsLeft = INT64_MAX;
std::atomic<std::size_t> largestAllocation = SIZE_MAX;
std::atomic<int> refused = 0;

}  // namespace

FailingDevice::FailingDevice(int soundWaits) { waitsLeft = soundWaits; }
FailingDevice::~FailingDevice() { waitsLeft = INT64_MAX; }

SmallDevice::SmallDevice(std::size_t largestBytes) {
  largestAllocation = largestBytes;
  refused = 0;
}
SmallDevice::~SmallDevice() { largestAllocation = SIZE_MAX; }
int SmallDevice::refusals() { return refused; }

// The names that the linker's --wrap gives to `Stream::wait` and `Stream::allocate`.
void realWait(Stream& stream) asm("__real__ZN7diptych6Stream4waitEv");
void wrappedWait(Stream& stream) asm("__wrap__ZN7diptych6Stream4waitEv");
Buffer realAllocate(Stream& stream, std::size_t bytes) asm("__real__ZN7diptych6Stream8allocateEm");
Buffer wrappedAllocate(Stream& stream, std::size_t bytes) asm("__wrap__ZN7diptych6Stream8allocateEm");

void wrappedWait(Stream& stream) {
  realWait(stream);
  if (waitsLeft-- > 0) return;
  throw Error(ErrorCode::device, "the GPU failed to compute: an injected fault. Choose the CPU to go on without it.");
}

Buffer wrappedAllocate(Stream& stream, std::size_t bytes) {
  if (bytes <= largestAllocation) return realAllocate(stream, bytes);
  ++refused;
  throw Error(ErrorCode::outOfMemory, "the GPU failed to allocate memory: an injected fault.");
}

}  // namespace diptych::test
