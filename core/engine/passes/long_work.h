#pragma once

#include <functional>
#include <stop_token>

#include "core/data/dataset.h"
#include "kernels/runtime/stream.h"

// The engine looks for a request to stop between passes. A pass that runs for long can look too.
namespace diptych::detail {

inline void stopWith(Stream& stream, const std::stop_token& stop) {
  stream.attachment("stop") = std::make_shared<std::stop_token>(stop);
}

/// A function that throws `ErrorCode::cancelled` once the work on a stream is to stop.
inline std::function<void()> checkpointOf(Stream& stream) {
  return [stop = std::static_pointer_cast<std::stop_token>(stream.attachment("stop"))] {
    if (stop) throwIfStopped(*stop);
  };
}

}  // namespace diptych::detail
