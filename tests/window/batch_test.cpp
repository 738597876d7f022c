#include <QLineEdit>

#include "tests/window/support/window_test.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;
using BatchDialog = WindowTest;

TEST_F(BatchDialog, RunsTheRecipeOverAFolderAndNamesABadFile) {
  std::filesystem::create_directory(folder / "in");
  writeGrid(folder / "in/plane.asc", 30, 20, [](int column, int) { return 10.0 * column; });
  writeFile(folder / "in/broken.tif", "This is no picture.");
  open(folder / "in/plane.asc", {"slope"});
  press({"Ctrl+B"});
  fill(find<QLineEdit>("Inputs"), toQt(folder / "in"), false);
  fill(find<QLineEdit>("Outputs"), toQt(folder / "out"));
  settle();
  EXPECT_THAT(notice(), HasSubstr("1 written, 0 already there, 1 failed"));
  EXPECT_THAT(notice(), HasSubstr("broken.tif"));
  EXPECT_THAT(valuesIn(folder / "out/plane.asc"), testing::Each(testing::FloatNear(45, 1e-3)));
}

}  // namespace
}  // namespace diptych::test
