#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QThread>
#include <cmath>
#include <cstring>
#include <set>

#include "tests/window/support/window_test.h"
#include "ui/controls/value_slider.h"
#include "ui/style/theme.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;
using Terrain = WindowTest;

double hills(int column, int row) { return 900 + 80 * std::sin(column / 9.0) * std::cos(row / 7.0) + row; }

bool sameBits(const std::vector<float>& a, const std::vector<float>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

TEST_F(Terrain, WhatASliderShowsIsWhatIsExportedAndWhatApplyWrites) {
  writeGrid(folder / "hills.asc", 160, 120, hills);
  press({"Ctrl+O"});
  chooseFile(folder / "hills.asc");
  pickFromMenu("Edit", "Remove all steps");
  addStep("Slope");
  auto* view = find<SliceView>("axial");
  const QImage before = pixelsOf(view);

  addStep("Blur");
  auto* slider = find<ValueSlider>("Sigma");
  const QImage unmoved = pixelsOf(view);
  drag(slider, {slider->width() * 0.2, 10}, {slider->width() * 0.85, 10});
  settle();
  EXPECT_NE(unmoved, before);
  EXPECT_NE(pixelsOf(view), unmoved);

  const std::vector<float> previewed = frame().slices[0].after.patch->values;
  ASSERT_EQ(previewed.size(), 160 * 120);
  exportTo(folder / "window.tif");
  EXPECT_EQ(notice(), "Exported window.tif.");
  EXPECT_TRUE(sameBits(valuesIn(folder / "window.tif"), previewed));

  const ProgramResult applied =
      runDiptych({"apply", folder / "hills.asc", "slope", "blur", "sigma=" + valueOf(1, "sigma"), "--device", "cpu",
                  "-o", folder / "command.tif"});
  ASSERT_EQ(applied.status, 0) << applied.errors;
  EXPECT_TRUE(sameBits(valuesIn(folder / "command.tif"), previewed));
}

TEST_F(Terrain, TheSunMovesWhileItsSliderIsStillHeld) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  open(folder / "plane.asc", {"hillshade"});
  auto* view = find<SliceView>("axial");
  const QPointF onAfter(view->width() * 0.75, view->height() * 0.5);
  const int lit = colourAt(view, onAfter).red();

  // The slope faces west, and a quarter along the slider is a sun in the east.
  auto* slider = find<ValueSlider>("Azimuth");
  const QPoint east = slider->mapTo(window.get(), QPoint(slider->width() / 4, 10));
  QTest::mousePress(window->windowHandle(), Qt::LeftButton, {}, east);
  settle();
  EXPECT_GT(lit, 200);
  EXPECT_LT(colourAt(view, onAfter).red(), 20);
  QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, east);
}

TEST_F(Terrain, AHillshadedPlaneMagnifiedSixteenTimesIsOneGreyAtAnyScale) {
  writeGrid(folder / "plane.asc", 300, 300, risesEastward);
  open(folder / "plane.asc", {"hillshade"});
  auto* view = find<SliceView>("axial");
  drag(view, {view->width() / 2.0, 200}, {0, 200});
  // Sixteen times the fitted size, and then sixteen pixels to a cell.
  for (int i = 0; i < 4; ++i) press({"+"});
  for (const bool byCell : {false, true}) {
    if (byCell) view->zoomBy(16 * length(view->scene().camera.right) / 10);
    settle();
    const QImage shown = pixelsOf(view);
    const int clear = qRound(90 * view->devicePixelRatio());  // Of the captions.
    std::set<QRgb> colours;
    for (int y = clear; y < shown.height() - clear; ++y) {
      for (int x = clear; x < shown.width() - 1; ++x) colours.insert(shown.pixel(x, y));
    }
    ASSERT_EQ(colours.size(), 1);
    EXPECT_NEAR(qRed(*colours.begin()), 218, 1);
  }
}

TEST_F(Terrain, EachCellIsDrawnWhereItsValueIsReadAtAnyScale) {
  // One high cell in the north-east, and one hole, at coordinates that float32 cannot resolve.
  writeGrid(folder / "marks.asc", 8, 6, [](int column, int row) {
    return column == 6 && row == 1 ? 77.5 : column == 5 && row == 4 ? -9999 : 3;
  });
  open(folder / "marks.asc");
  auto* view = find<SliceView>("axial");
  const double cell = (view->height() - 24) / 6.0;
  const auto at = [&](double column, double row) {
    return QPointF(view->width() / 2.0 + (column - 3.5) * cell, view->height() / 2.0 + (row - 2.5) * cell);
  };
  EXPECT_EQ(valuesAt(view, at(6.45, 1.45)), "77.5 m");
  EXPECT_EQ(valuesAt(view, at(6.55, 1.45)), "3 m");
  EXPECT_EQ(valuesAt(view, at(5, 4)), "no data");
  EXPECT_EQ(find<QLabel>("position")->text(), "E 500055  N 5100015");
  EXPECT_GT(colourAt(view, at(6.45, 1.45)).lightness(), 230);
  EXPECT_LT(colourAt(view, at(6.55, 1.45)).lightness(), 100);
  EXPECT_EQ(colourAt(view, at(5, 4)), themed(colour::canvas));
}

TEST_F(Terrain, TheWipeIsDraggedAndSideBySideIsLinked) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  open(folder / "plane.asc", {"hillshade"});
  auto* view = find<SliceView>("axial");
  const auto isShaded = [&](double share) { return colourAt(view, {view->width() * share, 250}).saturation() == 0; };
  EXPECT_FALSE(isShaded(0.4));
  drag(view, {view->width() / 2.0, 200}, {view->width() * 0.3, 200});
  EXPECT_TRUE(isShaded(0.4));
  EXPECT_FALSE(isShaded(0.2));

  click(find<QAbstractButton>("Side by side"));
  const QPointF left(view->width() * 0.3, 260), right = left + QPointF(std::round(view->width() / 2.0), 0);
  const std::string unmoved = valuesAt(view, left);
  scroll(view, left, 3);
  EXPECT_EQ(valuesAt(view, left), unmoved) << "zooming keeps the place under the mouse";
  drag(view, left, left + QPointF(-90, 0));
  const std::string moved = valuesAt(view, left);
  EXPECT_NE(moved, unmoved);
  EXPECT_EQ(valuesAt(view, right), moved);
}

TEST_F(Terrain, AWrongFileIsNamedAndWhatIsOpenStays) {
  open("sample:terrain", {"slope"});
  writeFile(folder / "notes.tif", "This is no picture.");
  for (const char* name : {"notes.tif", "missing.tif"}) {
    drop(folder / name);
    EXPECT_THAT(notice(), HasSubstr(name));
  }
  EXPECT_EQ(document().works().size(), 1);
  EXPECT_TRUE(workbench->previewer.isCurrent());
}

TEST_F(Terrain, AnExportNeverReplacesItsInput) {
  writeGrid(folder / "hills.asc", 20, 20, hills);
  const std::string original = readFile(folder / "hills.asc");
  open(folder / "hills.asc", {"slope"});
  exportTo(folder / "hills.asc");
  EXPECT_NE(QApplication::activeModalWidget(), nullptr) << "the dialog stays, to take another name";
  EXPECT_EQ(readFile(folder / "hills.asc"), original);
}

TEST_F(Terrain, TheExportDialogGrowsForALongComplaint) {
  writeGrid(folder / "hills.asc", 20, 20, hills);
  open(folder / "hills.asc");
  exportTo(folder / "a folder that is not there/nor is this one/nor this one/hills.tif");
  const QList<QLabel*> labels = find("File")->window()->findChildren<QLabel*>();
  const QLabel* complaint = *std::ranges::find_if(labels, &QLabel::wordWrap);
  EXPECT_THAT(complaint->text().toStdString(), HasSubstr("no folder"));
  waitUntil("the dialog has grown",
            [&] { return complaint->height() >= complaint->heightForWidth(complaint->width()); });
}

TEST_F(Terrain, ACancelledExportLeavesNothing) {
  open("sample:terrain", {"slope"});
  // An endless job keeps the export waiting behind it, however fast the machine is.
  const JobId blocker = workbench->jobs.compute("Waiting", window.get(), [](Engine&, const Job& job) -> Reply {
    while (!job.stop.stop_requested()) QThread::msleep(5);
    return {};
  });
  press({"Ctrl+E"});
  fill(find<QLineEdit>("File"), toQt(folder / "slope.tif"));
  click(find<QAbstractButton>("1 more"));
  click(find("Cancel", QApplication::activePopupWidget()));
  workbench->jobs.cancel(blocker);
  settle();
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(Terrain, EveryRealFileOpens) {
  SKIP_WITHOUT_REAL_FILES();
  for (const auto& file : std::filesystem::directory_iterator(realFile("terrain"))) {
    if (file.path().extension() == ".xml") continue;
    drop(file.path());
    ASSERT_TRUE(workbench->previewer.isCurrent()) << file << notice();
    EXPECT_EQ(shortName(document().work().name()), toQt(file.path().filename()));
    for (const Side side : bothSides) EXPECT_GT(frame().legends[side].histogram.deviation, 0) << file;
  }
  EXPECT_EQ(document().works().size(), 7);
}

TEST(ViewCommand, SavesTheFinalPictureOrSaysWhyNot) {
  const TemporaryFolder folder;
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  const std::string plane = folder / "plane.asc", shot = folder / "shot.png";
  EXPECT_EQ(runDiptych({"view", folder / "missing.tif", "--screenshot", shot}).status, 1);
  EXPECT_EQ(runDiptych({"view", plane, "--device", "cuda:99", "--screenshot", shot}).status, 1);
  EXPECT_EQ(runDiptych({"view", plane, "hillshade", "altitude=high", "--screenshot", shot}).status, 2);
  EXPECT_FALSE(std::filesystem::exists(shot));

  const ProgramResult result = runDiptych({"view", plane, "hillshade", "--screenshot", shot});
  ASSERT_EQ(result.status, 0) << result.errors;
  const QImage picture(toQt(shot));
  const QColor shaded = picture.pixelColor(picture.width() * 0.55, picture.height() / 2);
  EXPECT_NEAR(shaded.red(), 218, 1);
  EXPECT_EQ(shaded.saturation(), 0);
}

}  // namespace
}  // namespace diptych::test
