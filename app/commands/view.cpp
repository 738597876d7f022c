#include <unistd.h>

#include <cstdlib>

#include "app/commands/commands.h"
#include "app/view_arguments.h"
#include "core/io/storage/file.h"

namespace diptych {

void startWindow(const std::vector<std::string>& words) {
  // A mistake is reported here, before the window's libraries are loaded.
  const bool needsDisplay = parseViewArguments(words).figure.empty();
  const auto isSet = [](const char* name) {
    const char* value = std::getenv(name);
    return value && *value;
  };
  if (needsDisplay && !isSet("DISPLAY") && !isSet("WAYLAND_DISPLAY") && !isSet("QT_QPA_PLATFORM")) {
    throw Error(ErrorCode::device,
                "there is no display for the window. Use diptych apply or --figure, or run it under xvfb-run.");
  }

  const std::filesystem::path program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("diptych-window");
  std::vector<const char*> arguments{program.c_str()};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  execv(program.c_str(), const_cast<char**>(arguments.data()));
  throw systemError(program, "started");
}

}  // namespace diptych
