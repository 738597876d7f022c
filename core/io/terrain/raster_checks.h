#pragma once

#include "core/data/warnings.h"
#include "core/io/terrain/gdal_raster.h"
#include "core/io/terrain/packed_files.h"

namespace diptych::detail {

/// Warns of, or throws for, what GDAL's driver passes over in a file that it has opened: a word among numbers, an end
/// that comes too early, further frames.
Warnings checkWhatGdalSkips(const GdalRaster& raster, const RasterFile& file, std::size_t memoryBytes);

}  // namespace diptych::detail
