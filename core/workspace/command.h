#pragma once

#include <string>

#include "core/engine/export.h"
#include "core/workspace/workspace.h"

namespace diptych {

/// The `diptych apply` line, quoted for a POSIX shell, that writes an output as the window does. The output's
/// `region` has no spelling there, and must not be set.
std::string applyCommand(const InputNames& inputs, const Output& output);

}  // namespace diptych
