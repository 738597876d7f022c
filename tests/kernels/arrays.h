#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"
#include "tests/support/devices.h"

namespace diptych::test {

/// An array on a device, in an allocation of exactly its size, so that a sanitizer sees any overrun.
template <class T>
class DeviceArray {
 public:
  DeviceArray(Stream& stream, const std::vector<T>& values, const kernels::Box& box, int channels = 1,
              const Encoding& encoding = {})
      : stream_(stream),
        count_(values.size()),
        memory_(stream.allocate(count_ * sizeof(T))),
        view_(kernels::View::dense(memory_.get(), box, channels, encoding)) {
    stream.copy(memory_.get(), values.data(), count_ * sizeof(T));
    stream.wait();
  }

  /// Starts as 77, so that a cell which is never written shows.
  static DeviceArray poisoned(Stream& stream, const kernels::Box& box, int channels = 1,
                              const Encoding& encoding = {}) {
    return {stream, std::vector<T>(box.cells() * channels, 77), box, channels, encoding};
  }

  const kernels::View& view() const { return view_; }
  std::vector<T> values() const { return stream_.receive(view_.as<T>(), count_); }
  std::vector<float> floats() const {
    const std::vector<T> stored = values();
    return {stored.begin(), stored.end()};
  }

 private:
  Stream& stream_;
  std::size_t count_;
  Buffer memory_;
  kernels::View view_;
};

}  // namespace diptych::test
