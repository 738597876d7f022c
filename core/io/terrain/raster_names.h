#pragma once

#include <filesystem>
#include <vector>

// Which files are rasters of the ground, going by their names.
namespace diptych::detail {

/// Leaves out headers and other side-car files. Pictures count only with a world file, and if there is nothing else. An
/// Arc/Info grid is there as its "hdr.adf".
std::vector<std::filesystem::path> rastersAmong(const std::vector<std::filesystem::path>& files);

/// The file of values that a header such as "a.hdr" or "a.sgrd" describes. Any other file is its own.
std::filesystem::path valuesDescribedBy(const std::filesystem::path& file);

/// True for the values of an ENVI grid, which only the header beside them marks as such.
bool hasEnviHeader(const std::filesystem::path& file);

/// The extensions that a picture's world file may have, the usual one first: ".pgw", ".pngw" and ".wld".
std::vector<std::string> worldFileExtensions(const std::filesystem::path& picture);

}  // namespace diptych::detail
