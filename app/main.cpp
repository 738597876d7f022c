#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/data/text.h"
#include "kernels/runtime/host_memory.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

/// Null if the word names a file to open in the window instead.
const Command* findCommand(const std::string& word) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == word) return &command;
    names.push_back(command.name);
  }
  std::error_code ignored;
  if (word.find_first_of("./:") != std::string::npos || std::filesystem::exists(word, ignored)) return nullptr;
  const std::string hint = suggestion(word, names);
  throw usageError("'" + word + "' is neither a command nor a file." + (hint.empty() ? " See diptych --help." : hint));
}

/// GDAL hangs and oneTBB aborts if a thread cannot start, so under `ulimit -v` there are only as many as surely can.
std::shared_ptr<void> limitThreads(int asked) {
  constexpr std::size_t addressBytesPerThread = 128 << 20;
  const std::size_t room = detail::addressSpaceBytes();
  if (room == SIZE_MAX) return asked > 0 ? limitCpuThreads(asked) : nullptr;
  mallopt(M_ARENA_MAX, 1);  // Each further one would reserve 64 MB.
  return limitCpuThreads(
      static_cast<int>(std::min<std::size_t>(asked > 0 ? asked : cpuThreads(), room / addressBytesPerThread)));
}

int run(const std::vector<std::string>& words) {
  CommandLine line(words);
  const bool helpAsWord = line.has("") && line.plainWords().front() == "help";
  if (helpAsWord) line.takeFirst("the command");
  const Command* command = line.has("") ? findCommand(line.plainWords().front()) : nullptr;
  if (line.has("--version")) {
    printVersion();
    return 0;
  }
  if (helpAsWord || line.has("--help")) {
    printHelp(command);
    return 0;
  }
  if (!command || !command->run) startWindow(words);

  line.takeFirst("the command");
  line.requireOptionsOf(command->name);
  const std::shared_ptr<void> limit = limitThreads(threadsFrom(line));
  return command->run(line);
}

int runToTheEnd(const std::vector<std::string>& words) {
  try {
    const int status = run(words);
    if (!std::cout.flush()) throw Error(ErrorCode::file, "the standard output cannot be written.");
    return status;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cancelled) throw;
    throw Error(ErrorCode::cancelled, "interrupted; no unfinished file was kept.");
  }
}

}  // namespace
}  // namespace diptych

int main(int count, char** arguments) {
  return diptych::runReportingErrors([&] { return diptych::runToTheEnd({arguments + 1, arguments + count}); });
}
