#pragma once

#include <tiffio.h>

#include "tests/io/support/datasets.h"

namespace diptych::test {

/// A page of a TIFF, written by libtiff alone.
struct Page {
  int width = 4, height = 3, bits = 16;
  Values values = counting(12);
  std::string description;
  double resolution = 1;
  int resolutionUnit = RESUNIT_NONE, photometric = PHOTOMETRIC_MINISBLACK, orientation = ORIENTATION_TOPLEFT;
  int tileSize = 0;  ///< Or else strips of two rows.
  bool isPreview = false;
};

/// A palette runs from black to green.
void writePages(const std::filesystem::path& path, const std::vector<Page>& pages, const std::string& mode = "w");
/// Pages of 4 x 3 whose values are 100 times their number, and one more for each cell. The first has the description.
std::vector<Page> numberedPages(int count, const std::string& description = {});
/// A tag of each page, as libtiff gives it.
std::vector<int> tagOfEachPage(const std::filesystem::path& path, int tag);
std::string descriptionOf(const std::filesystem::path& path);

}  // namespace diptych::test
