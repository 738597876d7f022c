#pragma once

#include <string>

#include "core/run/export.h"
#include "core/workspace/workspace.h"

namespace diptych {

/// The options that open an input in this way, unquoted. None if it is opened as its file says.
std::vector<std::string> toWords(const OpenOptions& open);

/// The `diptych apply` line, quoted for a POSIX shell, that writes an output as the window does. The output's
/// `region` has no spelling there, and must not be set.
std::string applyCommand(const InputNames& inputs, const Output& output);

namespace detail {

struct AsShown;

/// The same for an output in the colours of a view.
std::string applyCommand(const InputNames& inputs, const Output& output, const AsShown& shown);

}  // namespace detail

}  // namespace diptych
