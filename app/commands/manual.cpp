#include <iostream>

#include "app/arguments/options.h"
#include "app/commands/commands.h"
#include "core/data/text.h"
#include "core/steps/step_type.h"

namespace diptych {
namespace {

/// One line of text as roff takes it.
std::string escaped(const std::string& text) { return "\\&" + join(split(join(split(text, "\\"), "\\e"), "-"), "\\-"); }

void printEntry(const std::string& term, const std::string& rest, const std::string& text) {
  std::cout << ".TP\n\\fB" << escaped(term) << "\\fR " << escaped(rest) << "\n" << escaped(text) << "\n";
}

void printCommand(const Command& command) {
  printEntry("diptych " + command.name, command.usage, command.summary);
  for (const std::string& line : split(command.details, "\n")) {
    if (line.starts_with("  ")) std::cout << ".IP\n.EX\n" << escaped(trimmed(line)) << "\n.EE\n";
    if (!line.starts_with("  ") && !line.empty()) std::cout << ".IP\n" << escaped(line) << "\n";
  }
}

}  // namespace

int runManual(CommandLine& line) {
  line.requireNoMoreWords();
  std::cout << R"(.\" -*- coding: UTF-8 -*-
.TH DIPTYCH 1
.SH NAME
diptych \- tune image processing with before and after in view, then run it at any size
.SH SYNOPSIS
\fBdiptych\fR [FILE...]
.br
\fBdiptych\fR COMMAND ... [OPTION...]
.SH DESCRIPTION
With no command, opens the window on data or a workspace.
An INPUT is a picture, a volume, an elevation model or a photoacoustic scan: a file, a folder or a built-in sample.
A STEP is a name followed by key=value words. Vectors are x,y,z; low..high is drawn at random.
.SH COMMANDS
)";
  for (const Command& command : commands()) printCommand(command);
  std::cout << ".SH OPTIONS\n";
  for (const Option& option : options()) {
    const std::string where = option.commands.empty() ? "" : " For " + join(split(option.commands, " "), ", ") + ".";
    printEntry(option.name, option.value, option.help + where);
  }
  std::cout << ".SH STEPS\n\\fBdiptych ops\\fR NAME describes a step's parameters.\n";
  for (const StepType& type : stepTypes()) {
    std::vector<std::string> keys;
    keys.reserve(type.parameters.size());
    for (const Parameter& parameter : type.parameters) keys.push_back(parameter.name + "=" + parameter.initial);
    printEntry(type.name, join(keys, " "), type.help);
  }
  std::cout << ".SH EXIT STATUS\n0 done, 1 a file or device failed, 2 a wrong command or recipe, 130 interrupted.\n";
  return 0;
}

}  // namespace diptych
