#include "kernels/runtime/device_choice.h"

#include <cuda_runtime_api.h>

namespace diptych::detail {

std::string whyUnusable(Device gpu) {
  constexpr std::size_t leastFreeBytes = 256 << 20;
  int hasPools = 0;
  std::size_t free = 0, total = 0;
  cudaError_t status = cudaDeviceGetAttribute(&hasPools, cudaDevAttrMemoryPoolsSupported, gpu.cudaIndex);
  if (status == cudaSuccess && hasPools == 0) return "it has no memory pools";
  if (status == cudaSuccess) status = cudaSetDevice(gpu.cudaIndex);
  if (status == cudaSuccess) status = cudaMemGetInfo(&free, &total);
  if (status == cudaSuccess) return free < leastFreeBytes ? "its memory is full" : "";
  cudaGetLastError();  // Clears the failure, so that it is not blamed on the next launch.
  return cudaGetErrorString(status);
}

DeviceChoice usableDevices(const DeviceList& list, std::size_t most,
                           const std::function<std::string(Device)>& obstacleOf) {
  DeviceChoice choice;
  for (const DeviceInfo& info : list.devices) {
    if (!info.device.isGpu() || choice.devices.size() == most) break;
    if (const std::string obstacle = obstacleOf(info.device); obstacle.empty()) {
      choice.devices.push_back(info.device);
    } else {
      choice.warnings.push_back(info.device.id() + " (" + info.name + ") is passed over: " + obstacle + ".");
    }
  }
  if (choice.devices.empty()) choice.devices.emplace_back();
  return choice;
}

}  // namespace diptych::detail
