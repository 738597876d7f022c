#pragma once

#include <functional>

#include "core/io/dicom/series.h"

// Finding the images of a file, a folder or a DICOMDIR.
namespace diptych::detail::dicom {

/// None for a folder with no images. Throws for a file with none.
std::vector<Series> seriesIn(const std::filesystem::path& path, Warnings& warnings);

/// True for a file that gives a folder away as DICOM. Names of other formats are not looked into.
bool suggestsDicom(const std::filesystem::path& file);

/// Calls `visit` with the files of each folder below this one, until it returns true. Returns whether it did.
bool visitSubfolders(const std::filesystem::path& folder,
                     const std::function<bool(const std::vector<std::filesystem::path>&)>& visit);

}  // namespace diptych::detail::dicom
