#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "kernels/runtime/error.h"

namespace diptych {

/// Turns a failed CUDA call into the project's exception.
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the failure, so that it is not blamed on the next launch.
  throw Error(status == cudaErrorMemoryAllocation ? ErrorCode::outOfMemory : ErrorCode::device,
              std::string("the GPU failed to ") + action + ": " + cudaGetErrorString(status) +
                  ". Choose the CPU to go on without it.");
}

inline void checkLaunch() { check(cudaGetLastError(), "start a kernel"); }

}  // namespace diptych
