#include "kernels/runtime/lending.h"

#include <cuda.h>

#include <mutex>

#include "kernels/runtime/cuda_check.h"

namespace diptych::detail {
namespace {

template <class Function>
Function* driverFunction(const char* name) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault, nullptr), "start");
  return reinterpret_cast<Function*>(function);
}

/// Where lent memory comes back to one GPU.
class Returns {
 public:
  Returns() {
    currentContext_(&context_);
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "start");
    check(cudaEventCreateWithFlags(&queuedSoFar_, cudaEventDisableTiming), "start");
  }

  /// The thread is the borrower's, whose choice of device must stay. After a failure the memory is never reused.
  void takeBack(std::byte* memory) {
    const std::scoped_lock lock(mutex_);
    CUcontext borrowers = nullptr;
    if (currentContext_(&borrowers) != CUDA_SUCCESS || setContext_(context_) != CUDA_SUCCESS) return;
    if (recordAllWork_(context_, queuedSoFar_) == CUDA_SUCCESS &&
        cudaStreamWaitEvent(stream_, queuedSoFar_) == cudaSuccess)
      cudaFreeAsync(memory, stream_);
    setContext_(borrowers);
  }

 private:
  decltype(&cuCtxGetCurrent) currentContext_ = driverFunction<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent) setContext_ = driverFunction<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  decltype(&cuCtxRecordEvent) recordAllWork_ = driverFunction<decltype(cuCtxRecordEvent)>("cuCtxRecordEvent");
  std::mutex mutex_;
  CUcontext context_ = nullptr;
  cudaStream_t stream_ = nullptr;
  cudaEvent_t queuedSoFar_ = nullptr;
};

/// For the current device. It is never destroyed, since a borrower may hold memory until the process ends.
Returns& returnsOf(Device device) {
  static std::mutex mutex;
  static auto* const all = new std::map<Device, Returns>;
  const std::scoped_lock lock(mutex);
  return (*all)[device];
}

}  // namespace

Buffer allocateToLend(Stream& stream, std::size_t bytes) {
  if (!stream.isGpu()) return allocateOnHost(bytes);
  cudaStream_t cuda = stream.cuda();
  Returns& returns = returnsOf(stream.device());
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes + 1, cuda), "allocate memory");
  Buffer lent(static_cast<std::byte*>(memory), [&returns](std::byte* start) { returns.takeBack(start); });
  stream.wait();
  return lent;
}

}  // namespace diptych::detail
