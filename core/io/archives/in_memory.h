#pragma once

#include "core/io/open.h"

namespace diptych::detail {

/// Reads a file's bytes as if they had this name, without the user's overrides.
Dataset datasetOfBytes(std::shared_ptr<const std::string> file, const std::string& name, const OpenOptions& options);

}  // namespace diptych::detail
