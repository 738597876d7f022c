#pragma once

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/stream.h"

namespace diptych::kernels {

/// The shared memory that a block may take if a second one is to run while it waits.
inline std::size_t sharedBytesForTwoBlocks(const Stream& stream) {
  constexpr int reservedPerBlock = 1024;
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, stream.device().cudaIndex),
        "start");
  return bytes / 2 - reservedPerBlock;
}

template <class Kernel>
void allowSharedBytes(Kernel kernel, std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), "start a kernel");
}

}  // namespace diptych::kernels
