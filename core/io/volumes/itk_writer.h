#pragma once

#include <map>

#include "core/io/image_writer.h"

namespace diptych::detail {

using ItkItems = std::map<std::string, std::string>;

/// Writes with one of ITK's own classes. `items` are further fields of the header.
void writeWithItk(itk::ImageIOBase& io, const std::filesystem::path& path, const Description& description,
                  const std::byte* values, const ItkItems& items = {});
/// As `ItkReader::notes` reads them.
ItkItems notesAsItems(const Description& description);

/// ITK's writers do not notice if their last buffer finds no room.
void requireReadable(ImageReader& reader, const std::filesystem::path& path);
Error incompleteError(const std::filesystem::path& path);
/// Throws if a header of its own could not refer to the file that holds the values.
void requireReferable(const std::filesystem::path& path);
/// For a format that holds one volume with a spacing and an origin, but no directions and no names.
WritePlan planBareVolume(const Description& description, const std::filesystem::path& path);

}  // namespace diptych::detail
