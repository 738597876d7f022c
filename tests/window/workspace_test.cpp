#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QTabBar>

#include "core/steps/words.h"
#include "tests/window/support/plane_test.h"
#include "tests/window/support/tables.h"
#include "ui/controls/plot.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Workspaces : public PlaneTest {
 protected:
  std::string statistics() {
    settle();
    return textOfTable(find<QTableView>("Table of measurements"));
  }
};

TEST_F(Workspaces, RegionsAreDrawnReshapedRenamedAndSavedAsCsv) {
  openPlane({});
  press({"T"});
  drag(view(), at(9.5, 9.5), at(19.5, 14.5));
  EXPECT_THAT(statistics(), testing::EndsWith(" m² | 50 | 145 m | 28.72 | 100 | 190"));
  drag(view(), at(19.5, 14.5), at(12.5, 11.5));
  EXPECT_THAT(statistics(), HasSubstr("| 6 | 110 m"));
  press({"Ctrl+Z"});

  press({"P"});
  for (const auto& [column, row] : {std::pair{39.5, 9.7}, {42.8, 9.7}, {39.5, 13.0}, {39.5, 9.7}})
    click(view(), at(column, row));
  EXPECT_THAT(statistics(), testing::ContainsRegex("Region 2 . [0-9.]+ m² . 6 "));
  auto* table = find<QTableView>("Table of measurements");
  click(table->viewport(), pointInCell(table, 0));
  press({"F2"});
  typeText("Meadow");
  press({"Return"});
  settle();
  click(find<QAbstractButton>("Save CSV…"));
  chooseFile(folder / "regions.csv");
  EXPECT_THAT(readFile(folder / "regions.csv"), HasSubstr(",Meadow,0,,,0,,0,50,100,190,145,28.72"));
}

TEST_F(Workspaces, RegionsAreDrawnAndMovedWithTheKeyboardAlone) {
  openPlane({});
  const auto pressAll = [](const QStringList& keys) { std::ranges::for_each(keys, press); };
  const auto corner = [&](std::size_t mark, std::size_t index) {
    settle();
    return document().edits().marks.at(mark).points.at(index);
  };
  double metres = length(view()->scene().camera.right);
  find("Add step")->setFocus();
  pressAll({"T", "Return", "Shift+Right", "Ctrl+Right", "Down", "Down", "Return"});
  EXPECT_NEAR(length(corner(0, 2) - corner(0, 0) - Vec3{51, -20, 0} * metres), 0, 1e-6);
  EXPECT_THAT(statistics(), HasSubstr("Region 1 |"));

  metres = length(view()->scene().camera.right);
  pressAll({"P", "Shift+Up", "Return", "Shift+Right", "Return", "Shift+Up", "Return", "Return"});
  ASSERT_EQ(document().edits().marks.at(1).points.size(), 3);
  const Vec3 last = corner(1, 2);
  pressAll({"Return", "Left", "Left", "Return"});
  EXPECT_NEAR(length(corner(1, 2) - last - Vec3{-20, 0, 0} * metres), 0, 1e-6);
  press({"Ctrl+Z"});
  EXPECT_EQ(corner(1, 2), last);

  const Vec3 centre = view()->scene().camera.centre;
  pressAll({"Escape", "Right"});
  EXPECT_GT(view()->scene().camera.centre.x, centre.x) << "the arrows pan again";
}

TEST_F(Workspaces, ALinePlotsBeforeAndAfter) {
  openPlane({"slope"});
  press({"L"});
  drag(view(), at(10, 20), at(50, 20));
  settle();
  const Plot::Content& plot = find<Plot>("Measurements")->content();
  ASSERT_EQ(plot.curves.size(), 2);
  EXPECT_NEAR(plot.curves[0].x.back(), 400, 2);
  EXPECT_EQ(plot.curves[0].y.front(), 100);
  EXPECT_EQ(plot.curves[0].y.back(), 500);
  EXPECT_THAT(plot.curves[1].y, testing::Each(testing::DoubleNear(45, 1e-3)));
}

TEST_F(Workspaces, ComparisonsShowWhatChanged) {
  openPlane({"translate", "x=20"});
  press({"3"});
  settle();
  const Histogram& change = frame().legends.after.histogram;
  EXPECT_EQ(change.extent, (Interval{-20, -20}));
  EXPECT_GT(colourAt(view(), at(30, 20)).blue(), colourAt(view(), at(30, 20)).red() + 50);

  addStep("Hillshade");
  press({"4"});
  settle();
  const auto isShaded = [&](double column) { return colourAt(view(), at(column, 20)).saturation() == 0; };
  EXPECT_NE(isShaded(21), isShaded(27));
  QTest::keyPress(window->windowHandle(), Qt::Key_O);
  EXPECT_FALSE(isShaded(21) || isShaded(27));
  QTest::keyRelease(window->windowHandle(), Qt::Key_O);
  EXPECT_TRUE(isShaded(21) || isShaded(27));
}

TEST_F(Workspaces, ContrastIsTypedDraggedAndUndone) {
  openPlane({});
  choose(find<QComboBox>("Colour map"), "Grey");
  fill(find<QLineEdit>("Lowest shown"), "100");
  settle();
  fill(find<QLineEdit>("Highest shown"), "355");
  settle();
  EXPECT_EQ(colourAt(view(), at(20, 20)), QColor(100, 100, 100));
  drag(view(), at(10, 10), at(10, 10) + QPointF(200, 0), Qt::RightButton);
  settle();
  EXPECT_EQ(frame().legends.after.colouring.range, (Interval{-27.5, 482.5}));
  press({"Ctrl+Z"});
  settle();
  EXPECT_EQ(colourAt(view(), at(20, 20)), QColor(100, 100, 100));
}

TEST_F(Workspaces, AReliefMapIsLitByTheDialAndLeavesAsAnAreaAndACommand) {
  openPlane({"hillshade"}, "it's a plane.asc");
  QWidget* dial = find("Sun");
  drag(dial, dial->rect().center(), QRectF(dial->rect()).center() + QPointF(-21, 0));
  EXPECT_EQ(valueOf(0, "azimuth"), "270");
  EXPECT_EQ(valueOf(0, "altitude"), "45");
  settle();

  press({"Ctrl+E"});
  fill(find<QLineEdit>("File"), toQt(folder / "by $command.tif"), false);
  click(find<QAbstractButton>("Copy as command"));
  press({"Escape"});
  const QString path = "PATH=\"$0:$PATH\"; ";
  EXPECT_EQ(
      QProcess::execute("sh", {"-c", path + QApplication::clipboard()->text(), QApplication::applicationDirPath()}), 0);
  EXPECT_THAT(valuesIn(folder / "by $command.tif"), testing::Each(255));

  for (int i = 0; i < 2; ++i) press({"+"});
  settle();
  press({"Ctrl+E"});
  click(find<QAbstractButton>("Only the area in view"), QPointF(8, 8));
  fill(find<QLineEdit>("File"), toQt(folder / "area.tif"));
  settle();
  const Grid area = openDataset(folder / "area.tif").description.grid;
  EXPECT_EQ(area.size[0], 16);
  EXPECT_EQ(area.indexToWorld.origin.x, 500225);
}

TEST_F(Workspaces, TerrainIn3dRisesWithItsExaggeration) {
  openPlane({"hillshade"});
  press({"D"});
  settle();
  QWidget* solid = find("3d");
  EXPECT_TRUE(solid->hasFocus()) << "the arrows should turn it at once";
  const auto firstRowOfGround = [&] {
    const QImage shown = pixelsOf(solid);
    int y = 70;
    while (y < shown.height() - 1 && shown.pixel(shown.width() * 0.6, y) == shown.pixel(2, 100)) ++y;
    return y;
  };
  QWidget* slider = find("Exaggeration");
  drag(slider, {60, 10}, {-10, 10});
  const int low = firstRowOfGround();
  drag(slider, {10, 10}, {slider->width() / 2.0, 10});
  EXPECT_LT(firstRowOfGround(), low - 20);
}

TEST_F(Workspaces, AQuestionStaysOverTheWindowThatIsPlacedAfterIt) {
  openPlane({});
  press({"Ctrl+E"});
  const QWidget* dialog = find("File")->window();
  window->move(600, 400);
  waitUntil("the dialog to follow",
            [&] { return (dialog->geometry().center() - QPoint(1240, 760)).manhattanLength() < 10; });
}

TEST_F(Workspaces, ARecipeMovesBetweenOpenFiles) {
  openPlane({"blur", "sigma=3", "aspect"});
  press({"Ctrl+C"});
  openPlane({}, "other.asc");
  press({"Ctrl+V"});
  EXPECT_THAT(toWords(document().recipe()), ElementsAre("blur", "sigma=3", "aspect"));
  auto* tabs = find<QTabBar>("Open files");
  click(tabs, tabs->tabRect(0).center());
  EXPECT_THAT(window->windowTitle().toStdString(), HasSubstr("plane.asc"));
  EXPECT_FALSE(window->isWindowModified());
}

}  // namespace
}  // namespace diptych::test
