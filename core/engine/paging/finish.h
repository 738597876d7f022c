#pragma once

#include <functional>

#include "kernels/runtime/stream.h"

namespace diptych::detail {

/// Runs work on a stream to its end, even if it throws: its tiles must not be freed while a kernel uses them.
inline void finish(Stream& stream, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    stream.wait();
    throw;
  }
  stream.wait();
}

}  // namespace diptych::detail
