#pragma once

#include "app/arguments/command_line.h"
#include "kernels/runtime/device.h"

// What `--device` names. Both warn of a GPU that "auto" or "all" passes over.
namespace diptych {

Device deviceFrom(const CommandLine& line);
std::vector<Device> devicesFrom(const CommandLine& line);

}  // namespace diptych
