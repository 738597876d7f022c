#include <QLineEdit>
#include <QSpinBox>

#include "tests/window/support/window_test.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;
using BatchDialog = WindowTest;

TEST_F(BatchDialog, RunsTheRecipeOverAFolderAndNamesABadFile) {
  std::filesystem::create_directory(folder / "in");
  writeGrid(folder / "in/plane.asc", 30, 20, risesEastward);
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

TEST_F(BatchDialog, OpensItsInputsAsTheShownOneWasOpened) {
  std::filesystem::create_directory(folder / "in");
  QImage picture(8, 4, QImage::Format_Grayscale8);
  for (int i = 0; i < 32; ++i) picture.bits()[i] = i % 8;
  picture.save(toQt(folder / "in/ramp.png"));
  window->opener().open({.names = {.image = folder / "in/ramp.png", .options = {.kind = Kind::elevation}},
                         .steps = std::vector<Step>{{"slope"}}});
  settle();
  press({"Ctrl+B"});
  typeText(toQt(folder / "in"));
  choose(find("Format"), "TIFF (.tif)");
  fill(find<QLineEdit>("Outputs"), toQt(folder / "out"));
  settle();
  EXPECT_THAT(notice(), HasSubstr("1 written, 0 already there, 0 failed"));
  EXPECT_THAT(valuesIn(folder / "out/ramp.tif"), testing::Each(testing::FloatNear(45, 1e-3)));
}

TEST_F(BatchDialog, MovesEachInputsLabelsWithIt) {
  for (const char* name : {"in", "labels"}) std::filesystem::create_directory(folder / name);
  QImage picture(4, 1, QImage::Format_Grayscale8);
  for (const auto& [name, first] :
       {std::pair{"in/a.png", 10}, {"in/b.png", 20}, {"labels/a.png", 1}, {"labels/b.png", 5}}) {
    for (int x = 0; x < 4; ++x) picture.bits()[x] = first + x;
    picture.save(toQt(folder / name));
  }
  open(folder / "in/a.png", {"flip", "axes=x"});
  press({"Ctrl+B"});
  typeText(toQt(folder / "in"));
  fill(find<QLineEdit>("Their labels"), toQt(folder / "labels"), false);
  fill(find<QSpinBox>("Samples of each"), "2", false);
  fill(find<QLineEdit>("Outputs"), toQt(folder / "x"), false);
  fill(find<QLineEdit>("Output labels"), toQt(folder / "y"));
  settle();
  EXPECT_THAT(notice(), HasSubstr("4 written, 0 already there, 0 failed"));
  EXPECT_THAT(valuesIn(folder / "x/b_1.png"), testing::ElementsAre(23, 22, 21, 20));
  EXPECT_THAT(valuesIn(folder / "y/b_1.png"), testing::ElementsAre(8, 7, 6, 5));
  EXPECT_THAT(valuesIn(folder / "y/a_0.png"), testing::ElementsAre(4, 3, 2, 1));
}

}  // namespace
}  // namespace diptych::test
