#include "kernels/runtime/buffer_pool.h"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>

namespace diptych {

struct BufferPool::Idle {
  struct Entry {
    Buffer memory;
    std::size_t bytes;
  };

  std::size_t limit = 0, bytes = 0;
  std::mutex mutex;
  std::list<Entry> newestFirst;

  void keep(Entry entry) {
    std::list<Entry> dropped;  // Freed once the lock is gone.
    const std::scoped_lock lock(mutex);
    bytes += entry.bytes;
    newestFirst.push_front(std::move(entry));
    while (bytes > limit) {
      bytes -= newestFirst.back().bytes;
      dropped.splice(dropped.end(), newestFirst, std::prev(newestFirst.end()));
    }
  }

  Entry find(std::size_t wanted) {
    const std::scoped_lock lock(mutex);
    const auto found =
        std::ranges::find_if(newestFirst, [&](const Entry& e) { return e.bytes >= wanted && e.bytes <= 2 * wanted; });
    if (found == newestFirst.end()) return {nullptr, wanted};
    Entry entry = std::move(*found);
    newestFirst.erase(found);
    bytes -= entry.bytes;
    return entry;
  }
};

BufferPool::BufferPool(Buffer (*allocate)(std::size_t), std::size_t mostIdleBytes)
    : allocate_(allocate), idle_(std::make_shared<Idle>()) {
  idle_->limit = mostIdleBytes;
}

Buffer BufferPool::take(std::size_t bytes) {
  // Rounded up to a sixteenth, so that pages of nearly one size share buffers.
  const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 16, 4096);
  Idle::Entry entry = idle_->find((bytes / step + 1) * step);
  if (!entry.memory) entry.memory = allocate_(entry.bytes);
  return {entry.memory.get(), [entry, idle = idle_](std::byte*) { idle->keep(entry); }};
}

}  // namespace diptych
