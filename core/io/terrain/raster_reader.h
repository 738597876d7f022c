#pragma once

#include "core/io/formats.h"
#include "core/io/terrain/packed_files.h"

// Readers of one raster among those that a file holds.
namespace diptych::detail {

/// The file itself, the rasters in an archive, or the layers of a GeoPackage. Those two may hold none.
std::vector<RasterFile> rastersIn(const std::filesystem::path& path);

ReaderHandle newRasterReader(RasterFile file);
ReaderHandle newAsciiGridReader(RasterFile file);

}  // namespace diptych::detail
