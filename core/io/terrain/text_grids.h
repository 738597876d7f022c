#pragma once

#include "core/data/warnings.h"
#include "core/io/terrain/packed_files.h"

// GDAL's drivers for grids in text take a word for 0.
namespace diptych::detail {

/// Throws for what GDAL would misread in a file of its driver "XYZ" or "GSAG". Others pass.
Warnings checkTextGrid(const std::string& driver, const RasterFile& file, std::size_t memoryBytes);

/// From now on a text grid that is refused alone is refused as the source of a VRT too.
void checkTextSourcesOfVrts();

}  // namespace diptych::detail
