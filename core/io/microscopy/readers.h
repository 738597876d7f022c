#pragma once

#include "core/io/formats.h"

namespace diptych::detail {

/// For TIFF that is no map: stacks, OME-TIFF, and pictures with tags that GDAL passes over.
ReaderHandle newTiffPagesReader();
/// True for such a file, under any name.
bool needsTiffPagesReader(const std::filesystem::path& path);

ReaderHandle newZarrReader();
bool isZarr(const std::filesystem::path& folder);

/// The pictures in a folder in the natural order of their names, if they can be the slices of a stack.
std::vector<std::filesystem::path> slicesIn(const std::filesystem::path& folder);
Dataset stackOf(const std::vector<std::filesystem::path>& slices, const std::filesystem::path& folder,
                const OpenOptions& options);

}  // namespace diptych::detail
