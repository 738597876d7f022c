#pragma once

#include "tests/io/support/datasets.h"

// Volumes written and read by ITK's own classes alone.
namespace diptych::test {

struct Volume {
  std::vector<std::int64_t> size;
  int components = 1;
  std::string type = "float";  ///< In ITK's words.
  Affine indexToWorld;
  Values values;
};

/// By its extension, and else as DICOM.
Volume readVolume(const std::filesystem::path& path);
/// As "float", "short" or "unsigned_short".
void writeVolume(const std::filesystem::path& path, const Volume& volume, bool compressed = false);

/// Oblique, anisotropic and left-handed.
Affine awkwardPlace();
/// The largest difference between two matrices' entries.
double largestDifference(const Affine& a, const Affine& b);

/// To a millionth of each.
void expectSpacing(const Dataset& dataset, Vec3 millimetres);
/// The channels of the first cell of a slice.
Values firstCellOf(const Dataset& dataset, std::int64_t slice = 0, std::int64_t frame = 0);

}  // namespace diptych::test
