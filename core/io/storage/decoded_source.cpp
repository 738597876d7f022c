#include "core/io/storage/decoded_source.h"

#include <chrono>
#include <mutex>

namespace diptych {
namespace {

class DecodedSource final : public Source {
 public:
  DecodedSource(const Description& description, Decode decode)
      : whole_(description.whole()), cellBytes_(description.cellBytes()), decode_(std::move(decode)) {}

  Access access() const override { return Access::whole; }
  Index block() const override { return {1, 1, 1, 1, 1}; }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    copyCells(region, cellBytes_, resident(stop), whole_, values, region);
  }

  const std::byte* resident(std::stop_token stop) const override {
    // Whoever waits for another thread's decoding can still be cancelled.
    std::unique_lock lock(mutex_, std::defer_lock);
    while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(20))) throwIfStopped(stop);
    if (!values_) {
      throwIfStopped(stop);
      values_ = decode_(stop);
    }
    return values_.get();
  }

 private:
  Region whole_;
  std::size_t cellBytes_;
  Decode decode_;
  mutable std::timed_mutex mutex_;
  mutable Bytes values_;
};

}  // namespace

std::shared_ptr<const Source> decodedOnce(const Description& description, Decode decode) {
  return std::make_shared<DecodedSource>(description, std::move(decode));
}

}  // namespace diptych
