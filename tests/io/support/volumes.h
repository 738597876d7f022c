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

/// A NIfTI, NRRD, MetaImage, TIFF or DICOM file, by its extension.
Volume readVolume(const std::filesystem::path& path);
/// As "float" or "short".
void writeVolume(const std::filesystem::path& path, const Volume& volume, bool compressed = false);

/// Oblique, anisotropic and left-handed.
Affine awkwardPlace();
/// The largest difference between two matrices' entries.
double largestDifference(const Affine& a, const Affine& b);

}  // namespace diptych::test
