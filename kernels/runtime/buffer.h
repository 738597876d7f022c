#pragma once

#include <cstddef>
#include <memory>

#include "kernels/runtime/device.h"

namespace diptych {

/// Uninitialised memory on the host or on a GPU. Let go of it only after the work that uses it has been waited for.
using Buffer = std::shared_ptr<std::byte>;

Buffer allocateOnHost(std::size_t bytes);
/// Host memory that a GPU copies to and from at full speed. Slow to get, so keep it.
Buffer allocatePinned(std::size_t bytes);

}  // namespace diptych
