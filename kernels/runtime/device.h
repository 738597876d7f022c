#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace diptych {

/// The CPU, or one CUDA device.
struct Device {
  int cudaIndex = -1;

  bool isGpu() const { return cudaIndex >= 0; }
  /// "cpu" or "cuda:N".
  std::string id() const;
  auto operator<=>(const Device&) const = default;
};

struct DeviceInfo {
  Device device;
  std::string name;
  std::size_t memoryBytes = 0;
  int processors = 0;  ///< CPU threads, or streaming multiprocessors.
};

struct DeviceList {
  std::vector<DeviceInfo> devices;  ///< The best first; the CPU is always last.
  std::string whyNoGpu;             ///< Empty when there is one.
};

/// The first call starts the CUDA driver, which can take a second: keep it off the interface thread.
const DeviceList& listDevices();
DeviceInfo describeCpu();

/// Resolves "auto", "cpu", "cuda" or "cuda:N". Throws for a wrong name, and for a device that is not there.
Device findDevice(const std::string& name);

std::size_t freeMemoryBytes(Device device);

}  // namespace diptych
