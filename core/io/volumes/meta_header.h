#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace diptych {

/// The text of a MetaImage header, for what has to be known before ITK sees it.
struct MetaHeader {
  std::int64_t bytes = 0;                        ///< Up to the end of the line that names the data.
  std::vector<std::filesystem::path> dataFiles;  ///< None if the values follow the header.
  bool isList = false;
  int axesPerFile = 0;  ///< In a list.
};

/// Throws for what would overrun MetaIO's buffers.
MetaHeader readMetaHeader(const std::filesystem::path& path);

}  // namespace diptych
