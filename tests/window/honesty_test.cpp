#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <set>

#include "tests/window/support/plane_test.h"
#include "tests/window/support/tables.h"
#include "ui/steps/parameter_row.h"

// What the window shows must be what is there, and what will be written.
namespace diptych::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Honesty : public PlaneTest {
 protected:
  std::string textOf(const QString& label) {
    settle();
    return find<QLabel>(label)->text().simplified().toStdString();
  }
};

TEST_F(Honesty, AResizedPictureHasTheProportionsOfItsFile) {
  open("sample:photo", {"resize", "size=224,224"});
  const Grid& grid = document().output().grid;
  const QPointF diagonal =
      pointOf(view(), grid.indexToWorld({223, 223, 0})) - pointOf(view(), grid.indexToWorld({0, 0, 0}));
  EXPECT_NEAR(diagonal.x() / diagonal.y(), 1, 1e-6);
}

TEST_F(Honesty, ARegionIsMeasuredOnBothSidesByName) {
  openPlane({"translate", "x=20"});
  press({"T"});
  drag(view(), at(9.5, 9.5), at(19.5, 14.5));
  settle();
  EXPECT_THAT(textOfTable(find<QTableView>("Table of measurements")),
              testing::ContainsRegex("Region 1 . before .* 50 . 145 m .*after .* 50 . 125 m"));
}

TEST_F(Honesty, EverySliceOfAFinerOrLargerResultIsReached) {
  const std::string coarse = folder / "coarse.nii";
  ASSERT_EQ(runDiptych({"apply", "sample:head", "resize", "size=24,24,6", "-o", coarse}).status, 0);
  open(coarse, {"resize", "size=24,24,12", "crop", "size=24,24,16"});
  const Affine toResult = document().output().grid.indexToWorld.inverse();
  std::set<long> seen;
  for (const int way : {1, -1}) {
    for (int step = 0; step < 16; ++step) {
      scroll(view(), view()->rect().center(), way);
      settle();
      seen.insert(std::lround(toResult(view()->scene().camera.centre).z));
    }
  }
  EXPECT_EQ(seen.size(), 16);
}

TEST_F(Honesty, DegreesAreNotTakenFromMetres) {
  openPlane({"slope"});
  const auto* difference = find<QAbstractButton>("Difference");
  EXPECT_FALSE(difference->isEnabled());
  EXPECT_THAT(difference->toolTip().toStdString(), HasSubstr("slope"));
}

TEST_F(Honesty, ABatchWithLabelsGetsAFolderForThem) {
  openPlane({"flip"});
  press({"Ctrl+B"});
  fill(find<QLineEdit>("Outputs"), "out/", false);
  EXPECT_EQ(find<QLineEdit>("Output labels")->text(), "");
  fill(find<QLineEdit>("Their labels"), "truth", false);
  EXPECT_EQ(find<QLineEdit>("Output labels")->text(), "out-labels");
  press({"Escape"});
}

TEST_F(Honesty, APlaceIsNamedByTheBodysSidesOrInMicrometres) {
  open("sample:head");
  hover(view(), pointOf(view(), view()->scene().camera.centre + Vec3{-40, 30, 0}));
  EXPECT_THAT(textOf("position"),
              testing::ContainsRegex("^R [0-9.]+, P [0-9.]+, [SI] [0-9.]+ mm cell [0-9]+, [0-9]+, [0-9]+$"));
  open("sample:cells");
  hover(view(), view()->rect().center());
  EXPECT_THAT(textOf("position"), HasSubstr(" µm cell "));
}

TEST_F(Honesty, ALengthInCellsSaysSo) {
  open("sample:head", {"blur", "sigma=2", "unit=cells"});
  EXPECT_EQ(find<ParameterRow>("sigma")->parameter().unit, "cells");
}

TEST_F(Honesty, AWarningStaysWithItsFile) {
  writeFile(folder / "degrees.asc", "ncols 2\nnrows 2\nxllcorner 8\nyllcorner 47\ncellsize 0.001\n1 2\n3 4\n");
  open(folder / "degrees.asc");
  const std::string warning = notice();
  ASSERT_THAT(warning, HasSubstr("degrees"));
  open("sample:photo");
  EXPECT_THAT(notice(), Not(HasSubstr("degrees")));
  press({"Ctrl+Tab"});
  settle();
  EXPECT_EQ(notice(), warning);
}

TEST_F(Honesty, AnInputThatIsReplacedCanBeReloadedWithItsSteps) {
  openPlane({"blur"});
  writeGrid(folder / "plane.asc", 60, 40, [](int, int) { return 7; });
  click(find<QAbstractButton>("Reload"));
  settle();
  EXPECT_THAT(valuesAt(view(), at(30, 20)), HasSubstr("before 7"));
  EXPECT_EQ(document().recipe().steps.size(), 1);
  EXPECT_EQ(document().works().size(), 1);
}

}  // namespace
}  // namespace diptych::test
