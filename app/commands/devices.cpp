#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/json.h"
#include "core/data/text.h"

namespace diptych {

int runDevices(CommandLine& line) {
  line.requireNoMoreWords();
  const DeviceList& list = listDevices();
  Json json{{"devices", Json::array()}};
  std::vector<std::vector<std::string>> rows;
  for (const DeviceInfo& info : list.devices) {
    json["devices"].push_back({{"id", info.device.id()},
                               {"name", info.name},
                               {"memoryBytes", info.memoryBytes},
                               {"processors", info.processors}});
    rows.push_back({info.device.id(), info.name, toText(info.memoryBytes / 0x1p30, 3) + " GiB",
                    std::to_string(info.processors) + (info.device.isGpu() ? " multiprocessors" : " threads")});
  }
  if (!list.whyNoGpu.empty()) {
    json["whyNoGpu"] = list.whyNoGpu;
    rows.push_back({"No GPU: " + list.whyNoGpu});
  }
  if (line.has("--json")) {
    printJson(json);
  } else {
    std::cout << columns(rows);
  }
  return 0;
}

}  // namespace diptych
