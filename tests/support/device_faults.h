#pragma once

#include <cstddef>

// Faults of a device, on the CPU as on a GPU. The linker sends the product's calls of `Stream` through here.
namespace diptych::test {

/// While it lives, every wait for a stream after the first few throws as a failed GPU does.
class FailingDevice {
 public:
  explicit FailingDevice(int soundWaits = 0);
  FailingDevice(const FailingDevice&) = delete;
  FailingDevice& operator=(const FailingDevice&) = delete;
  ~FailingDevice();
};

/// While it lives, the device is out of memory for any larger tile or scratch buffer.
class SmallDevice {
 public:
  explicit SmallDevice(std::size_t largestBytes);
  SmallDevice(const SmallDevice&) = delete;
  SmallDevice& operator=(const SmallDevice&) = delete;
  ~SmallDevice();

  /// Of the one that lives, or lived last.
  static int refusals();
};

}  // namespace diptych::test
