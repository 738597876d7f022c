#pragma once

#include <optional>
#include <string>

#include "core/data/dataset.h"

namespace diptych {

/// What the user supplies or overrides about an input.
struct OpenOptions {
  std::optional<Kind> kind;
  std::string crs;
  std::optional<double> nodata;
  /// The budget for all data buffers, or 0 for the default. A reader keeps its own within a quarter of it, and
  /// decodes a larger whole-file format into a mapped temporary file.
  std::size_t memoryBytes = 0;
};

/// Opens a file, a folder or a built-in sample. It reads headers only, and throws `Error` for what it cannot use.
Dataset openDataset(const std::string& name, const OpenOptions& options = {});

}  // namespace diptych
