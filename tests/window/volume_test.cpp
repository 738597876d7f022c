#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QStatusBar>
#include <QTabBar>
#include <QTableView>

#include "core/steps/json.h"
#include "tests/window/support/window_test.h"
#include "ui/controls/value_slider.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Volumes = WindowTest;
using Pictures = WindowTest;

/// The phantom's lesion, label 8, is on its left only.
constexpr Vec3 lesion{32.5, -22.5, 11};

/// How unlike two pictures are, as the mean difference in lightness.
double unlikeness(const QImage& a, const QImage& b) {
  double sum = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) sum += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y)));
  }
  return sum / a.width() / a.height();
}

/// Reads the letter at a view's right edge, by comparing it with each that could be there.
QString letterOnTheRight(const QImage& shown, const QWidget* view) {
  const QRect strip = QRectF(QPointF(view->width() - 34, view->height() / 2.0 - 12) * view->devicePixelRatio(),
                             QSizeF(26, 24) * view->devicePixelRatio())
                          .toRect();
  return std::ranges::min(QStringList{"L", "R", "A", "P"}, {}, [&](const QString& letter) {
    QImage drawn = shown;
    drawn.fill(themed(colour::canvas));
    QPainter painter(&drawn);
    painter.setFont(view->font());
    paintChip(painter, view->rect(), Qt::AlignRight, letter);
    return unlikeness(drawn.copy(strip), shown.copy(strip));
  });
}

/// A MetaImage of 12x10x8 cells of 1x2x3 mm in three frames, mirrored in x. Values are x + 20 y + 400 z + 5000 frame.
void writeSeries(const std::filesystem::path& path) {
  std::string text =
      "ObjectType = Image\nNDims = 4\nBinaryData = True\nTransformMatrix = -1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n"
      "ElementSpacing = 1 2 3 1\nDimSize = 12 10 8 3\nElementType = MET_SHORT\nElementDataFile = LOCAL\n";
  for (int i = 0; i < 12 * 10 * 8 * 3; ++i) {
    const int value = i % 12 + 20 * (i / 12 % 10) + 400 * (i / 120 % 8) + 5000 * (i / 960);
    text += {static_cast<char>(value & 255), static_cast<char>(value >> 8)};
  }
  writeFile(path, text);
}

TEST_F(Volumes, ThePhantomsLeftIsOnTheSideMarkedLAtAnyScale) {
  open("sample:head");
  auto* coronal = find<SliceView>("coronal");
  auto* axial = find<SliceView>("axial");
  click(coronal, pointOf(coronal, lesion));
  click(axial, pointOf(axial, lesion));
  for (SliceView* view : {axial, coronal}) {
    const QPointF point = pointOf(view, lesion);
    EXPECT_THAT(valuesAt(view, point), HasSubstr("(label 8)"));
    EXPECT_THAT(valuesAt(view, {view->width() - point.x(), point.y()}), Not(HasSubstr("(label 8)")));
    EXPECT_GT(point.x(), view->width() / 2);
    EXPECT_EQ(letterOnTheRight(pixelsOf(view), view), "L");
  }
  // It is also the brightest part of the brain, once the labels are out of the way.
  auto* panels = find<QTabBar>("Panels");
  click(panels, panels->tabRect(1).center());
  auto* opacity = find<ValueSlider>("Opacity of labels");
  const QPointF bright = pointOf(axial, lesion + Vec3{6, 6, 0});
  EXPECT_GT(colourAt(axial, bright).saturation(), 20);
  drag(opacity, {30, 10}, {-20, 10});
  settle();
  EXPECT_EQ(colourAt(axial, bright).saturation(), 0);
  EXPECT_GT(colourAt(axial, bright).red(), colourAt(axial, {axial->width() - bright.x(), bright.y()}).red());
}

TEST_F(Volumes, TheWheelTheCrosshairAndTheFrameSliderReachTheRightCellAtAnyScale) {
  writeSeries(folder / "series.mha");
  open(folder / "series.mha", {"brightness", "factor=2"});
  auto* axial = find<SliceView>("axial");
  // The grid is 12 mm by 20, and its first column is on the patient's left.
  const double millimetre = (axial->height() - 24) / 20.0;
  const QPointF point(axial->width() / 2.0 + 3.5 * millimetre, axial->height() / 2.0 - 3 * millimetre);
  EXPECT_EQ(valuesAt(axial, point), "before 1662 after 3324");
  scroll(axial, point, 2);
  EXPECT_EQ(valuesAt(axial, point), "before 2462 after 4924");

  click(axial, point);
  auto* sagittal = find<SliceView>("sagittal");
  EXPECT_EQ(valuesAt(sagittal, pointOf(sagittal, {0, 18, 0})), "before 182 after 364");
  auto* frames = find<ValueSlider>("Frame");
  click(frames, QPointF(frames->width() - 8, 10));
  EXPECT_EQ(valuesAt(axial, point), "before 12462 after 24924");
  click(find("Play the frames"));
  waitUntil("the frames to start over", [&] { return document().view().frame == 0; });
}

TEST_F(Volumes, AnyViewFillsTheWindowAndThe3dViewShowsBothSides) {
  open("sample:head", {"translate", "x=500"});
  QWidget* solid = find("3d");
  const int quarter = solid->width();
  click(find("Fill the window, or go back", solid));
  settle();
  EXPECT_GT(solid->width(), 2 * quarter);
  EXPECT_FALSE(window->findChild<SliceView*>("axial")->isVisible());
  // After, the head has left the grid.
  const QPointF left(solid->width() / 2.0 - 40, solid->height() / 2.0), right = left + QPointF(80, 0);
  EXPECT_GT(colourAt(solid, left).lightness(), themed(colour::canvas).lightness() + 20);
  EXPECT_EQ(colourAt(solid, right), themed(colour::canvas));

  const QImage unturned = pixelsOf(solid);
  drag(solid, {100, 100}, {300, 120});
  EXPECT_GT(unlikeness(pixelsOf(solid), unturned), 0.2);
  press({"M"});
  EXPECT_EQ(solid->width(), quarter);
}

TEST_F(Volumes, BothHalvesOfThe3dViewFollowATurnAndAResize) {
  open("sample:head");
  QWidget* solid = find("3d");
  const auto afterHalf = [&] {
    settle();
    return pixelsOf(solid).copy(solid->width() / 2 + 20, 50, 100, solid->height() - 100);
  };
  for (int size = 0; size < 2; ++size) {
    const QImage unturned = afterHalf();
    drag(solid, {60, 100}, {160, 110});
    EXPECT_GT(unlikeness(afterHalf(), unturned), 1);
    click(find("Fill the window, or go back", solid));
    settle();
    EXPECT_GT(colourAt(solid, solid->rect().center() + QPoint(30, 0)).lightness(),
              themed(colour::canvas).lightness() + 20);
  }
}

TEST_F(Volumes, AnAugmentationIsTunedRolledAndExportedWithItsLabels) {
  open("sample:head");
  addStep("Rotate");
  click(find("Z options"));
  pick("Random range");
  EXPECT_THAT(valueOf(0, "z"), HasSubstr(".."));
  set("rotate", "Z", "-30..30");
  addStep("Elastic");
  pickFromMenu("View", "Deformed grid");
  settle();
  EXPECT_THAT(frame().slices[0].after.grid, Not(testing::IsEmpty()));
  const std::string drawn = frame().steps[0].drawn.at("z");
  click(find("Next random sample"));
  settle();
  EXPECT_NE(frame().steps[0].drawn.at("z"), drawn);

  exportTo(folder / "case.nrrd");
  pickFromMenu("File", "Save recipe…");
  chooseFile(folder / "recipe.json");
  const ProgramResult applied =
      runDiptych({"apply", "sample:head", "--recipe", folder / "recipe.json", "--device", "cpu", "-o",
                  folder / "same.nrrd", "--labels-out", folder / "same-labels.nrrd"});
  ASSERT_EQ(applied.status, 0) << applied.errors;
  EXPECT_EQ(loadRecipe(folder / "recipe.json").sample, 1);
  EXPECT_TRUE(valuesIn(folder / "case.nrrd") == valuesIn(folder / "same.nrrd"));
  EXPECT_TRUE(valuesIn(folder / "case-labels.nrrd") == valuesIn(folder / "same-labels.nrrd"));
}

TEST_F(Volumes, ABoxIsDraggedOutOnOneSliceAndThenOnAnother) {
  writeSeries(folder / "series.mha");
  open(folder / "series.mha", {"crop", "size=4,4,4"});
  const auto dragBox = [&](const char* pane, Vec3 corner, Vec3 opposite) {
    auto* view = find<SliceView>(pane);
    const Affine toWorld = document().input().grid.indexToWorld;
    click(find<QAbstractButton>("Drag a box on the picture"));
    drag(view, pointOf(view, toWorld(corner)), pointOf(view, toWorld(opposite)));
    settle();
  };
  dragBox("axial", {1.5, 0.5, 4}, {8.5, 6.5, 4});
  EXPECT_EQ(valueOf(0, "start"), "2,1,2");
  EXPECT_EQ(valueOf(0, "size"), "7,6,4");
  dragBox("coronal", {2.5, 5, 0.5}, {7.5, 5, 6.5});
  EXPECT_EQ(valueOf(0, "start"), "3,1,1") << "the slice lies in the box, so the box stays where it is across it";
  EXPECT_EQ(valueOf(0, "size"), "5,6,6");
  exportTo(folder / "box.nrrd");
  EXPECT_EQ(valuesIn(folder / "box.nrrd").front(), 3 + 20 + 400);
}

TEST_F(Volumes, The3dViewShowsADifferenceAndACheckerboard) {
  writeSeries(folder / "series.mha");
  open(folder / "series.mha", {"brightness", "factor=0"});
  QWidget* solid = find("3d");
  const auto shownBy = [&](const char* key) {
    press({key});
    settle();
    return pixelsOf(solid);
  };
  const QColor change = shownBy("3").pixelColor(solid->rect().center());
  EXPECT_GT(change.blue(), change.red() + 20) << "all values have fallen";
  // After is empty, so a checkerboard is before with holes in it.
  const QImage holed = shownBy("4");
  QTest::keyPress(window->windowHandle(), Qt::Key_O);
  EXPECT_GT(unlikeness(holed, pixelsOf(solid)), 1);
  QTest::keyRelease(window->windowHandle(), Qt::Key_O);
  QImage empty = holed;
  empty.fill(themed(colour::canvas));
  EXPECT_GT(unlikeness(holed, empty), 3);
}

TEST_F(Volumes, LabelsOnAnotherGridAreRefused) {
  SKIP_WITHOUT_REAL_FILES();
  open(realFile("volumes/totalseg_example_ct_sm.nii.gz"));
  press({"Ctrl+L"});
  chooseFile(realFile("volumes/mni152_labels_derived.nii.gz"));
  EXPECT_THAT(notice(), HasSubstr("another grid"));
  EXPECT_FALSE(document().inputs().labels);
  press({"Ctrl+L"});
  chooseFile(realFile("volumes/totalseg_example_seg.nii.gz"));
  EXPECT_TRUE(frame().slices[0].after.labels);
  click(find("Contrast"));
  pick("CT soft tissue");
  settle();
  EXPECT_EQ(frame().legends.before.colouring.range, (Interval{-150, 250}));
}

TEST_F(Pictures, TheGalleryShowsEachStepOnThePictureAndAddsOne) {
  QImage plain(120, 90, QImage::Format_RGB32);
  plain.fill(QColor(200, 100, 50));
  plain.save(toQt(folder / "plain.png"));
  drop(folder / "plain.png");
  press({"Ctrl+K"});
  auto* tiles = find<QListWidget>("Steps to add");
  settle();
  const auto thumbnailColour = [&](const QString& title) {
    return tiles->findItems(title, Qt::MatchExactly)
        .at(0)
        ->icon()
        .pixmap(tiles->iconSize())
        .toImage()
        .pixelColor(64, 48);
  };
  EXPECT_EQ(thumbnailColour("Flip"), QColor(200, 100, 50));
  EXPECT_GT(std::abs(thumbnailColour("Hue").hue() - plain.pixelColor(0, 0).hue()), 20);
  EXPECT_TRUE(tiles->findItems("Hillshade", Qt::MatchExactly).isEmpty());

  typeText("colour wheel");
  press({"Return"});
  set("hue", "Angle", "45");
  auto* view = find<SliceView>("axial");
  EXPECT_EQ(colourAt(view, {600, 300}), QColor(148, 141, 0));
  choose(find<QComboBox>("Channel"), "Green");
  settle();
  EXPECT_EQ(colourAt(view, {600, 300}), QColor(141, 141, 141));
  exportTo(folder / "turned.png");
  EXPECT_EQ(QImage(toQt(folder / "turned.png")).pixelColor(7, 7), QColor(148, 141, 0));
}

TEST_F(Pictures, ABoxIsDraggedOutAndAContactSheetPicksASample) {
  open("sample:photo", {"crop", "size=100,100", "position=0.2,0.2", "rotate", "angle=-30..30"});
  click(find<QAbstractButton>("Drag a box on the picture"));
  auto* view = find<SliceView>("axial");
  drag(view, pointOf(view, {199.5, 99.5, 0}), pointOf(view, {599.5, 399.5, 0}));
  settle();
  const Grid& grid = document().output().grid;
  EXPECT_NEAR(grid.indexToWorld.origin.x, 200, 2);
  EXPECT_NEAR(grid.indexToWorld.origin.y, 100, 2);
  EXPECT_NEAR(grid.size[0], 400, 3);
  EXPECT_NEAR(grid.size[1], 300, 3);

  press({"Shift+R"});
  auto* tiles = find<QListWidget>("Samples");
  settle();
  const auto thumbnail = [&](int row) { return tiles->item(row)->icon().pixmap(tiles->iconSize()).toImage(); };
  EXPECT_NE(thumbnail(0), thumbnail(11));
  click(tiles->viewport(), tiles->visualItemRect(tiles->item(4)).center());
  EXPECT_EQ(document().recipe().sample, 5);
}

TEST_F(Pictures, EveryRealPictureAndVolumeOpensOrSaysWhyNot) {
  SKIP_WITHOUT_REAL_FILES();
  for (const char* kind : {"pictures", "volumes"}) {
    for (const auto& file : std::filesystem::directory_iterator(realFile(kind))) {
      const std::string name = file.path().filename();
      if (name == "dali" || name.ends_with(".raw")) continue;
      drop(file.path());
      EXPECT_EQ(notice().find("202.5") != std::string::npos, name == "dicom_gap") << notice();
      if (name == "dicom_gap" && !document().isOpen()) continue;
      ASSERT_TRUE(workbench->previewer.isCurrent()) << name << ": " << notice();
      EXPECT_GT(frame().legends.after.histogram.deviation, 0) << name;
      press({"Ctrl+W"});
    }
  }
}

TEST_F(Volumes, TheOriginalCanBeSeenFromTheListOfLabels) {
  open("sample:head", {"blur"});
  auto* panels = find<QTabBar>("Panels");
  click(panels, panels->tabRect(1).center());
  find<QTableView>("List of labels")->setFocus();
  QTest::keyPress(window->windowHandle(), Qt::Key_O);
  EXPECT_TRUE(workbench->pointer.isPeeking());
  QTest::keyRelease(window->windowHandle(), Qt::Key_O);
  EXPECT_FALSE(workbench->pointer.isPeeking());
}

TEST_F(Volumes, AStackThatSaysNothingOfItsPlaceHasNoLeftOrRight) {
  ASSERT_EQ(runDiptych({"apply", "sample:head", "-o", folder / "bare.npy"}).status, 0);
  open(folder / "bare.npy");
  auto* axial = find<SliceView>("axial");
  hover(axial, axial->rect().center());
  settle();
  EXPECT_THAT(textsIn(window->statusBar()), testing::Contains(testing::ContainsRegex("^[0-9., ]+ mm")));
}

TEST_F(Volumes, TheReadoutNamesALabel) {
  const std::string header = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: ascii\n";
  writeFile(folder / "scan.nrrd", header + "\n1 2 3 4 5 6 7 8\n");
  writeFile(folder / "parts.nrrd", header + "Segment0_Name:=liver\nSegment0_LabelValue:=3\n\n3 3 3 3 3 3 3 3\n");
  open(folder / "scan.nrrd", {}, folder / "parts.nrrd");
  auto* axial = find<SliceView>("axial");
  EXPECT_THAT(valuesAt(axial, pointOf(axial, {0, 0, 1})), HasSubstr("(label 3, liver)"));
}

}  // namespace
}  // namespace diptych::test
