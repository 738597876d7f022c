#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/data/description.h"

// Telling DICOM files, and sorting a caller's own descriptions of them by the rules of `core/io/dicom`.
namespace diptych {

/// What one file says about itself.
struct DicomImage {
  std::filesystem::path path;
  Description description;
  std::string seriesUid, seriesTitle;
  double seriesNumber = 0, instanceNumber = 0;
};

using DicomImages = std::vector<DicomImage>;

/// By its mark, or by its extension or first elements if it has none.
bool isDicom(const std::filesystem::path& path);

/// Images of one series, size and orientation go together. The groups are in the order of their series numbers.
std::vector<DicomImages> groupBySeries(DicomImages images);

/// Such as "CT, Abdomen, 120 images of 512 x 512".
std::string titleOf(const DicomImages& series);

/// Sorts the images by frame and then by position, and describes them as one volume. Throws if they are unevenly
/// spaced. `folder` is for messages.
Description stackSlices(DicomImages& images, const std::filesystem::path& folder, std::vector<std::string>& warnings);

namespace detail {
enum class Depth { top, subfolders };
/// True if a folder has DICOM files at its top, or in any folder below it.
bool holdsDicom(const std::filesystem::path& folder, Depth depth);
}  // namespace detail

}  // namespace diptych
