#pragma once

#include <functional>
#include <string>

// How both programs speak on standard error, and end.
namespace diptych {

/// With control characters replaced, so that a name or metadata cannot command the terminal.
std::string printable(std::string text);

void printError(const std::string& message);

/// Runs a program's work, and turns what it throws into a message and an exit status.
int runReportingErrors(const std::function<int()>& work);

}  // namespace diptych
