#pragma once

#include "core/io/write.h"

namespace diptych::detail {

/// The warnings that `createSink` would give, or its error about the data. No file is begun.
Warnings lossesOfFormat(const std::filesystem::path& path, const Description& description, const WriteOptions& options);

}  // namespace diptych::detail
