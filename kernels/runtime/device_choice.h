#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/runtime/device.h"

namespace diptych::detail {

/// Starts a GPU. Empty if it can take work now.
std::string whyUnusable(Device gpu);

struct DeviceChoice {
  std::vector<Device> devices;
  std::vector<std::string> warnings;  ///< One for each GPU that was passed over.
};

/// The best GPUs that can take work, or else the CPU. Starting a GPU takes time and memory, so it tries no more than it
/// must.
DeviceChoice usableDevices(const DeviceList& list, std::size_t most,
                           const std::function<std::string(Device)>& obstacleOf = whyUnusable);

}  // namespace diptych::detail
