#include "kernels/runtime/device.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/device_choice.h"
#include "kernels/runtime/host_memory.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr int oldestComputeCapability = 75;

std::string cpuName() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

std::string explain(cudaError_t status) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) return "the NVIDIA driver is too old: CUDA 13 needs version 580 or later";
  if (status == cudaErrorNoDevice) return "the NVIDIA driver finds no GPU";
  return cudaGetErrorString(status);
}

DeviceList discover() {
  DeviceList list;
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) list.whyNoGpu = explain(status);
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    if (const cudaError_t status = cudaGetDeviceProperties(&properties, index); status != cudaSuccess) {
      list.whyNoGpu = explain(status);
    } else if (properties.major * 10 + properties.minor < oldestComputeCapability) {
      list.whyNoGpu = std::string(properties.name) + " is too old: CUDA 13 needs compute capability 7.5 or later";
    } else {
      list.devices.push_back({{index}, properties.name, properties.totalGlobalMem, properties.multiProcessorCount});
    }
  }
  if (!list.devices.empty()) list.whyNoGpu.clear();
  std::ranges::stable_sort(list.devices, std::greater{}, &DeviceInfo::processors);
  list.devices.push_back(describeCpu());
  return list;
}

int parseCudaIndex(const std::string& name) {
  constexpr std::string_view prefix = "cuda:";
  int index = -1;
  const char* end = name.data() + name.size();
  if (!name.starts_with(prefix) || std::from_chars(name.data() + prefix.size(), end, index).ptr != end || index < 0) {
    throw usageError("unknown device '" + name + "'; use auto, cpu or cuda:N.");
  }
  return index;
}

}  // namespace

std::string Device::id() const { return isGpu() ? "cuda:" + std::to_string(cudaIndex) : "cpu"; }

DeviceInfo describeCpu() { return {{}, cpuName(), detail::hostMemoryBytes(), cpuThreads()}; }

const DeviceList& listDevices() {
  static const DeviceList list = discover();
  return list;
}

Device findDevice(const std::string& name) {
  if (name == "cpu") return {};
  if (name == "auto") return detail::usableDevices(listDevices(), 1).devices.front();
  const Device wanted{name == "cuda" ? 0 : parseCudaIndex(name)};
  const DeviceList& list = listDevices();
  std::string present;
  for (const DeviceInfo& info : list.devices) {
    if (info.device == wanted) return wanted;
    present += (present.empty() ? "" : " or ") + info.device.id();
  }
  const std::string why = list.whyNoGpu.empty() ? "there is no such GPU" : list.whyNoGpu;
  throw Error(ErrorCode::device, "device " + wanted.id() + " is not available: " + why + ". Use " + present + ".");
}

std::size_t freeMemoryBytes(Device device) {
  if (!device.isGpu()) return detail::hostMemoryBytes();
  std::size_t free = 0, total = 0;
  check(cudaSetDevice(device.cudaIndex), "start");
  check(cudaMemGetInfo(&free, &total), "report its memory");
  return free;
}

}  // namespace diptych
