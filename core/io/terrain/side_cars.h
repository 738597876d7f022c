#pragma once

#include "core/io/image_reader.h"
#include "core/io/terrain/packed_files.h"

// The files that give a place to formats which have no room for one: world files, ".prj" and GDAL's ".aux.xml".
namespace diptych::detail {

/// The CRS in the ".prj" of a file's name, which is added to the header's files. None if there is no such file.
Crs crsBeside(const RasterFile& file, Header& header);

/// Gives a PNG or JPEG the place that its side-car files state, and returns all that GDAL makes of it if they do.
std::optional<Description> placeBeside(const std::filesystem::path& picture, Header& header);

/// Writes a picture's world file, and an ".aux.xml" if it has a CRS or nodata.
void writePlaceBeside(const std::filesystem::path& picture, const Description& description);

/// The names of the files that `placeBeside` looks for, the usual world file first and the ".aux.xml" last.
std::vector<std::string> placeFilesOf(const std::filesystem::path& picture);

}  // namespace diptych::detail
