#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace diptych::detail {

struct Tag {
  std::string name, value;
};

/// What a file says of itself, in its own order and words: DICOM's public attributes, the header of a NIfTI, NRRD or
/// MetaImage file, and EXIF, TIFF tags and the like as GDAL lists them. None for other formats. Throws a file error.
std::vector<Tag> tagsOf(const std::filesystem::path& file);

}  // namespace diptych::detail
