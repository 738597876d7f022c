#pragma once

#include <memory>

#include "kernels/runtime/buffer.h"

namespace diptych {

/// Hands out buffers that are dear to get, and takes them back for reuse. Thread-safe; buffers may outlive it.
class BufferPool {
 public:
  BufferPool(Buffer (*allocate)(std::size_t), std::size_t mostIdleBytes);

  Buffer take(std::size_t bytes);

 private:
  struct Idle;
  Buffer (*allocate_)(std::size_t);
  std::shared_ptr<Idle> idle_;
};

}  // namespace diptych
