#include <iostream>

#include "app/arguments/options.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/data/text.h"
#include "core/io/libraries.h"
#include "core/io/samples/samples.h"

namespace diptych {
namespace {

void printOverview() {
  std::vector<std::vector<std::string>> rows;
  for (const Command& command : commands()) rows.push_back({command.name, command.summary});
  std::vector<std::string> sampleNames;
  for (const Sample& sample : samples()) sampleNames.push_back(sample.name);

  std::cout << "Diptych: tune image processing with before and after in view, then run it at any size.\n\n"
               "Usage: diptych [FILE...]    open the window on data or a workspace\n"
               "       diptych COMMAND ...\n\n"
               "Commands:\n"
            << columns(rows, 2) << "\nAn INPUT is a file, a folder or a built-in sample: " << join(sampleNames, ", ")
            << ".\nA STEP is a name followed by key=value words. Vectors are x,y,z; low..high is drawn at random.\n"
               "as=NAME names a step's result as a layer, and from=NAME starts a step from one.\n\n"
               "  diptych apply sample:terrain blur sigma=20 hillshade azimuth=270 -o shade.tif\n\n"
               "diptych COMMAND --help lists a command's options.\n"
               "Exit status: 0 done, 1 a file or device failed, 2 a wrong command or recipe, 130 interrupted.\n";
}

void printCommand(const Command& command) {
  constexpr std::size_t helpColumn = 28;
  std::cout << "Usage: diptych " << trimmed(command.name + " " + command.usage) << " [OPTION...]\n       "
            << command.summary << "\n\n"
            << command.details << "\nOptions:\n";
  for (const Option& option : options()) {
    if (!option.appliesTo(command.name)) continue;
    const std::string left = "  " + trimmed(option.name + " " + option.value);
    const bool fits = left.size() + 2 <= helpColumn;
    std::cout << left << (fits ? "" : "\n") << std::string(helpColumn - (fits ? left.size() : 0), ' ') << option.help
              << "\n";
  }
}

}  // namespace

void printHelp(const Command* command) { command ? printCommand(*command) : printOverview(); }

void printVersion() { std::cout << DIPTYCH_VERSIONS << join(fileLibraryVersions(), "\n") << "\n"; }

}  // namespace diptych
