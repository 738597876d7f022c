#pragma once

#include "tests/window/support/window_test.h"

namespace diptych::test {

/// On a plane of 60x40 cells whose heights are ten times the column.
class PlaneTest : public WindowTest {
 protected:
  void openPlane(const std::vector<std::string>& steps, const std::string& name = "plane.asc") {
    std::filesystem::create_directories((folder / name).parent_path());
    writeGrid(folder / name, 60, 40, risesEastward);
    open(folder / name, steps);
  }

  static SliceView* view() { return find<SliceView>("axial"); }
  /// Whole numbers are the centres of cells.
  static QPointF at(double column, double row) {
    return pointOf(view(), {500005 + 10 * column, 5100395 - 10 * row, 0});
  }
};

}  // namespace diptych::test
