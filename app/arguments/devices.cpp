#include "app/arguments/devices.h"

#include "app/errors.h"
#include "kernels/runtime/device_choice.h"

namespace diptych {
namespace {

std::vector<Device> bestDevices(std::size_t most) {
  const detail::DeviceChoice choice = detail::usableDevices(listDevices(), most);
  for (const std::string& warning : choice.warnings) printError("warning: " + warning);
  return choice.devices;
}

}  // namespace

Device deviceFrom(const CommandLine& line) {
  const std::string name = line.text("--device", "auto");
  return name == "auto" ? bestDevices(1).front() : findDevice(name);
}

std::vector<Device> devicesFrom(const CommandLine& line) {
  return line.text("--device") == "all" ? bestDevices(SIZE_MAX) : std::vector{deviceFrom(line)};
}

}  // namespace diptych
