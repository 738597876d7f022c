#pragma once

#include "kernels/runtime/stream.h"

namespace diptych::detail {

/// Memory for another program, ready for any stream. Any thread may let go of it: on a GPU it is reused only after all
/// that was queued by then, on any stream, has run.
Buffer allocateToLend(Stream& stream, std::size_t bytes);

}  // namespace diptych::detail
