#pragma once

#include "app/arguments/command_line.h"
#include "core/io/open.h"
#include "core/io/write.h"

// What the options of a command line ask of the core.
namespace diptych {

/// In bytes, or 0 for the default.
std::size_t memoryFrom(const CommandLine& line);
/// 0 for all.
int threadsFrom(const CommandLine& line);
/// What the line does not say stays as in `options`.
OpenOptions openOptionsFrom(const CommandLine& line, OpenOptions options = {});
WriteOptions writeOptionsFrom(const CommandLine& line);

}  // namespace diptych
