#pragma once

#include <atomic>

#include "kernels/runtime/portable.h"

// Words that many threads change at once, on either device. Nothing else is ordered by them.
namespace diptych::kernels::detail {

template <class T>
DIPTYCH_PORTABLE T readShared(T& shared) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(&shared);
#else
  return std::atomic_ref(shared).load(std::memory_order_relaxed);
#endif
}

template <class T>
DIPTYCH_PORTABLE void writeShared(T& shared, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(&shared) = value;
#else
  std::atomic_ref(shared).store(value, std::memory_order_relaxed);
#endif
}

/// If that fails, `expected` becomes what is there.
template <class T>
DIPTYCH_PORTABLE bool replaceShared(T& shared, T& expected, T value) {
#ifdef __CUDA_ARCH__
  const T asked = expected;
  expected = atomicCAS(&shared, asked, value);
  return expected == asked;
#else
  return std::atomic_ref(shared).compare_exchange_strong(expected, value, std::memory_order_relaxed);
#endif
}

template <class T>
DIPTYCH_PORTABLE void lowerShared(T& shared, T value) {
#ifdef __CUDA_ARCH__
  if (value < shared) atomicMin(&shared, value);  // A stale value is only ever too high.
#else
  for (T old = readShared(shared); value < old && !replaceShared(shared, old, value);) {
  }
#endif
}

/// Returns what was there.
DIPTYCH_PORTABLE int addShared(int& shared, int value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&shared, value);
#else
  return std::atomic_ref(shared).fetch_add(value, std::memory_order_relaxed);
#endif
}

}  // namespace diptych::kernels::detail
