#pragma once

#include "core/io/formats.h"

// Pictures of uncompressed numbers, in the forms that GDAL refuses or misreads.
namespace diptych::detail {

/// PBM, PGM and PPM, as bytes or as text.
ReaderHandle newPnmReader();

/// True for a BMP whose header places the channels by masks, with 32 bits a pixel or with alpha.
bool hasBitFields(const std::filesystem::path& path);
ReaderHandle newBitFieldBmpReader();

}  // namespace diptych::detail
