#pragma once

#include <string>
#include <vector>

#include "app/arguments/command_line.h"

namespace diptych {

struct Command {
  std::string name;
  std::string usage;  ///< What follows the name.
  std::string summary;
  std::string details;  ///< For its own help.
  /// Takes the words after its name, and returns the exit status. Null for `view`, which is another program.
  int (*run)(CommandLine&);
};

const std::vector<Command>& commands();

int runApply(CommandLine& line);
int runBatchCommand(CommandLine& line);
int runCompare(CommandLine& line);
int runCompletion(CommandLine& line);
int runDevices(CommandLine& line);
int runGallery(CommandLine& line);
int runInfo(CommandLine& line);
int runManual(CommandLine& line);
int runOps(CommandLine& line);
int runStats(CommandLine& line);

/// Replaces this process with the window's, and passes it the words.
[[noreturn]] void startWindow(const std::vector<std::string>& words);

/// For one command, or for the program if it is null.
void printHelp(const Command* command);
void printVersion();

}  // namespace diptych
