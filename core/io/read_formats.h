#pragma once

#include "core/io/formats.h"

namespace diptych::detail {

struct ReadFormat {
  FileFormat format;
  ReaderHandle (*newReader)();
  /// How such a file starts, if that is certain enough to overrule its extension.
  std::string signature;
  /// For an extension that other formats use too: whether a file with it is in this one. The first to claim it wins.
  bool (*claims)(const std::filesystem::path&) = nullptr;
};

const std::vector<ReadFormat>& readFormats();
/// Those of them that GDAL serves, apart from TIFF.
std::vector<ReadFormat> rasterFormats();

/// Throws for an empty file.
ReaderHandle readerFor(const std::filesystem::path& path);

}  // namespace diptych::detail
