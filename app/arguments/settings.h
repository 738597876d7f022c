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
/// Those of `--with`, which are added to `layers` or take their place.
LayerFiles layersFrom(const CommandLine& line, LayerFiles layers = {});
/// For layers that may have been meant to share an option of the input's.
Warnings warningsOfLayers(const CommandLine& line, const Inputs& inputs);
WriteOptions writeOptionsFrom(const CommandLine& line);

}  // namespace diptych
