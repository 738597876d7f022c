#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QComboBox>
#include <QScrollBar>
#include <QTabBar>

#include "tests/window/support/plane_test.h"
#include "tests/window/support/tables.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;

class Looking : public PlaneTest {
 protected:
  void showPanel(int index) {
    auto* panels = find<QTabBar>("Panels");
    click(panels, panels->tabRect(index).center());
    settle();
  }

  std::string measurements() {
    settle();
    return textOfTable(find<QTableView>("Table of measurements"));
  }
};

TEST_F(Looking, TheResultIsAloneUntilThereIsAStepToCompare) {
  openPlane({});
  EXPECT_EQ(view()->scene().halves.size(), 1);
  EXPECT_FALSE(find<QAbstractButton>("Wipe")->isEnabled());
  addStep("Slope");
  EXPECT_TRUE(view()->scene().wipeX);
  press({"0"});
  settle();
  ASSERT_EQ(view()->scene().halves.size(), 1);
  EXPECT_EQ(view()->scene().halves.front().side, Side::after);
}

TEST_F(Looking, AHundredPerCentGivesACellOnePixelAtAnyScale) {
  openPlane({});
  press({"Ctrl+1"});
  settle();
  EXPECT_NEAR((at(50, 0).x() - at(0, 0).x()) * view()->devicePixelRatio(), 50, 1e-6);
  press({"+"});
  settle();
  EXPECT_TRUE(view()->scene().quads().front().smooth);
  press({"S"});
  settle();
  EXPECT_FALSE(view()->scene().quads().front().smooth);
}

TEST_F(Looking, InvertedColoursSwapTheEnds) {
  openPlane({});
  const QColor lowest = colourAt(view(), at(0, 20)), highest = colourAt(view(), at(59, 20));
  click(find<QAbstractButton>("Contrast"));
  pick("Invert the colours");
  settle();
  EXPECT_EQ(colourAt(view(), at(0, 20)), highest);
  EXPECT_EQ(colourAt(view(), at(59, 20)), lowest);
}

TEST_F(Looking, TheBarBesideASliceGoesThroughThemAndARegionLeadsBack) {
  open("sample:head");
  const auto height = [] { return view()->scene().camera.centre.z; };
  const double drawnAt = height();
  press({"T"});
  drag(view(), view()->rect().center(), view()->rect().center() + QPoint(30, 30));
  settle();
  auto* bar = find<QScrollBar>("Slice", view());
  drag(bar, bar->rect().center(), {4, -50});
  settle();
  const Grid& grid = document().input().grid;
  EXPECT_DOUBLE_EQ(height(), grid.indexToWorld({0, 0, grid.size[2] - 1.0}).z);
  auto* table = find<QTableView>("Table of measurements");
  click(table->viewport(), pointInCell(table, 0));
  settle();
  EXPECT_DOUBLE_EQ(height(), drawnAt);
}

TEST_F(Looking, StainsAreAddedUpAndOneCanBeHidden) {
  open("sample:cells");
  const auto brightest = [] {
    const QImage image = pixelsOf(view()).copy(view()->width() / 4, 20, view()->width() / 6, view()->height() / 3);
    QColor most(0, 0, 0);
    for (int i = 0; i < image.width() * image.height(); i += 7) {
      const QColor pixel = image.pixelColor(i % image.width(), i / image.width());
      most = QColor(0, std::max(most.green(), pixel.green()), std::max(most.blue(), pixel.blue()));
    }
    return most;
  };
  EXPECT_GT(brightest().blue(), 100);
  EXPECT_GT(brightest().green(), 100);
  choose(find("Colour map"), "Hidden");
  settle();
  EXPECT_EQ(brightest().blue(), 0);
  EXPECT_GT(brightest().green(), 100);
}

TEST_F(Looking, LabelsAreListedHiddenAndOutlined) {
  openPlane({"classify", "breaks=195,395"});
  auto* list = find<QTableView>("List of labels");
  EXPECT_THAT(textOfTable(list), testing::ContainsRegex("1 .*80000 m².*2 .*80000 m².*3 .*80000 m²"));
  const auto colours = [this] {
    settle();
    return std::array{colourAt(view(), at(10, 20)), colourAt(view(), at(30, 20)), colourAt(view(), at(19.45, 20))};
  };
  const auto filled = colours();
  click(list->viewport(), QPointF(12, pointInCell(list, 1).y()));
  const auto secondHidden = colours();
  EXPECT_EQ(secondHidden[0], filled[0]);
  EXPECT_NE(secondHidden[1], filled[1]);
  list->setCurrentIndex(list->model()->index(1, 0));
  click(find<QAbstractButton>("Solo"));
  const auto secondAlone = colours();
  EXPECT_NE(secondAlone[0], filled[0]);
  EXPECT_EQ(secondAlone[1], filled[1]);
  click(find<QAbstractButton>("Show all"));
  choose(find("Draw labels as"), "Outlines");
  const auto outlined = colours();
  EXPECT_EQ(outlined[0], secondAlone[0]);
  EXPECT_NEAR(outlined[1].red(), secondHidden[1].red(), 1);
  EXPECT_NE(outlined[2], secondAlone[2]);
}

TEST_F(Looking, InformationHasTheResultAndTheTagsAndADicomFileItsWindow) {
  SKIP_WITHOUT_REAL_FILES();
  open(realFile("volumes/dicom_ct5"), {"crop", "size=8,6,2"});
  EXPECT_EQ(frame().legends.before.colouring.range, (Interval{-160, 240}));
  showPanel(2);
  const std::string facts = textOfTable(find<QTableView>("Information"));
  EXPECT_THAT(facts, testing::StartsWith("Result\nSize | 8 × 6 × 2"));
  EXPECT_THAT(facts, HasSubstr("Manufacturer | GE MEDICAL SYSTEMS"));
}

TEST_F(Looking, AStepIsFoundByItsNameAndEnterLeavesNoButtonUnderTheKeys) {
  openPlane({"slope"});
  addStep("Classify");
  EXPECT_EQ(valueOf(1, "breaks"), "30,35,40,45");
  set("classify", "Breaks", "10,20");
  press({"Space"});
  EXPECT_EQ(document().recipe().steps.size(), 2);
  addStep("vat");
  EXPECT_EQ(document().recipe().steps.front().op, "vat");
}

TEST_F(Looking, ACropIsReshapedByItsCornerAndMovedByItsEdge) {
  openPlane({"crop", "start=10,10", "size=10,10"});
  drag(view(), at(19.5, 19.5), at(24.5, 29.5));
  settle();
  EXPECT_EQ(valueOf(0, "start") + " " + valueOf(0, "size"), "10,10 15,20");
  drag(view(), at(9.5, 20), at(4.5, 39));
  settle();
  EXPECT_EQ(valueOf(0, "start") + " " + valueOf(0, "size"), "5,20 15,20");
}

TEST_F(Looking, LengthsAndAnglesShareATableThatLeavesThePictureWhereItIs) {
  openPlane({});
  const QPointF corner = at(10, 10);
  const int height = view()->height();
  press({"A"});
  for (const QPointF point : {at(40, 10), corner, at(30, 30)}) click(view(), point);
  EXPECT_THAT(measurements(), testing::MatchesRegex("Angle 1 . 4[45].*°"));
  EXPECT_LT(QLineF(at(10, 10), corner).length(), 0.01);
  EXPECT_LT(height - view()->height(), 70);
  press({"L"});
  drag(view(), at(5, 5), at(8, 9));
  EXPECT_THAT(measurements(), testing::ContainsRegex("Line 1 . (49|50).* m"));
  EXPECT_LT(QLineF(at(10, 10), corner).length(), 0.01);
}

}  // namespace
}  // namespace diptych::test
