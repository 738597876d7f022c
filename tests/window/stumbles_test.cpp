#include <QApplication>
#include <QFileDialog>
#include <QListWidget>
#include <QTextEdit>

#include "tests/support/matlab_bytes.h"
#include "tests/window/support/plane_test.h"
#include "ui/controls/value_slider.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Stumbles : public PlaneTest {
 protected:
  std::vector<std::string> dialogTexts() {
    settle();
    return textsIn(QApplication::activeModalWidget());
  }
};

TEST_F(Stumbles, ObjectCropFollowsOtherLabels) {
  const auto labelsAt = [&](const std::string& name, int left) {
    writeGrid(folder / name, 60, 40, [=](int column, int row) { return column / 4 == left / 4 && row / 4 == 5; });
    press({"Ctrl+L"});
    chooseFile(folder / name);
  };
  openPlane({"object-crop", "size=4,4"});
  for (const int left : {8, 44}) {
    labelsAt("labels" + std::to_string(left) + ".asc", left);
    const fs::path output = folder / ("crop" + std::to_string(left) + ".tif");
    exportTo(output);
    EXPECT_EQ(valuesIn(output).front(), 10 * left);
    EXPECT_EQ(frame().slices[0].after.patch->values, valuesIn(output));
  }
}

TEST_F(Stumbles, ABatchRunsAllStepsThoughTheViewStopsAtOne) {
  openPlane({"formula", "value=v+1", "flip", "axes=x"}, "in/plane.asc");
  click(find("title", find<QFrame>("formula")));
  settle();
  EXPECT_EQ(frame().slices[0].after.patch->values.front(), 1);
  press({"Ctrl+B"});
  EXPECT_THAT(dialogTexts(), Contains(HasSubstr("a batch runs them all")));
  fill(find<QLineEdit>("Inputs"), toQt(folder / "in"), false);
  fill(find<QLineEdit>("Outputs"), toQt(folder / "out"));
  settle();
  EXPECT_EQ(valuesIn(folder / "out/plane.asc").front(), 591);
}

TEST_F(Stumbles, AnotherTabHasItsOwnReadoutUnderAStillMouse) {
  for (const int height : {7, 900}) {
    const fs::path path = folder / std::to_string(height) / "level.asc";
    fs::create_directory(path.parent_path());
    writeGrid(path, 60, 40, [=](int, int) { return height; });
    open(path);
  }
  // The view asks where the real cursor is.
  QCursor::setPos(view()->mapToGlobal(view()->rect().center()));
  EXPECT_THAT(valuesAt(view(), view()->rect().center()), HasSubstr("900"));
  press({"Ctrl+Tab"});
  settle();
  EXPECT_THAT(find<QLabel>("values")->text().simplified().toStdString(), HasSubstr("7 m"));
  QCursor::setPos(0, 0);
}

TEST_F(Stumbles, OpenShowsNumberedDicomFiles) {
  writeFile(folder / "2062", "");
  writeFile(folder / "notes.docx", "");
  press({"Ctrl+O"});
  auto* dialog = qobject_cast<QFileDialog*>(find("fileNameEdit")->window());
  dialog->setDirectory(toQt(folder.path()));
  const auto* list = find<QListView>("listView");
  waitUntil("the files", [&] { return list->model()->rowCount(list->rootIndex()) == 1; });
  EXPECT_EQ(list->model()->index(0, 0, list->rootIndex()).data(), "2062");
}

TEST_F(Stumbles, OnlyAnArrayShapedLikeTracesIsAskedAboutAndDescribingItLeavesOneTab) {
  writeFile(folder / "square.mat", matlab::file(matlab::singles("a", {200, 200}, std::vector<float>(40000, 1))));
  drop(folder / "square.mat");
  EXPECT_THAT(notice(), Not(HasSubstr("traces")));
  press({"Ctrl+W"});
  writeFile(folder / "long.mat", matlab::file(matlab::singles("a", {300, 16}, std::vector<float>(4800, 1))));
  drop(folder / "long.mat");
  const auto describe = [&](const char* pitch) {
    fill(find<QLineEdit>("Pitch"), pitch, false);
    fill(find<QLineEdit>("Sampling rate"), "40", false);
    settle();
    click(find<QAbstractButton>("Open"));
    settle();
    EXPECT_EQ(document().works().size(), 1);
    EXPECT_EQ(document().input().kind, Kind::signals);
  };
  click(find<QAbstractButton>("Describe the scan…"));
  describe("0.3");
  set("backproject", "Speed", "1444");
  pickFromMenu("File", "Describe the scan…");
  describe("0.2");
  EXPECT_EQ(find<QLineEdit>("Speed")->text(), "1444");
  EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Stumbles, ClosingSpeaksOfAWorkspaceAndQuittingAsksOnce) {
  for (const char* name : {"a/a.asc", "b/b.asc"}) {
    openPlane({}, name);
    addStep("Slope");
  }
  press({"Ctrl+W"});
  EXPECT_THAT(dialogTexts(), Contains(HasSubstr("in a workspace? b.asc itself stays as it is")));
  press({"Escape"});
  press({"Ctrl+Q"});
  EXPECT_THAT(dialogTexts(), Contains(HasSubstr("a.asc, b.asc")));
  click(find<QAbstractButton>("Save all…"));
  chooseFile(folder / "a.diptych");
  chooseFile(folder / "b.diptych");
  EXPECT_FALSE(window->isVisible());
  EXPECT_THAT(readFile(folder / "a.diptych"), HasSubstr("a.asc"));
  EXPECT_THAT(readFile(folder / "b.diptych"), HasSubstr("b.asc"));
}

TEST_F(Stumbles, ABatchCountsFirstListsEveryFailureAndLeavesItsLabelsBehind) {
  fs::create_directories(folder / "in");
  for (int i = 0; i < 13; ++i) writeFile(folder / ("in/broken" + std::to_string(i) + ".tif"), "No picture.");
  openPlane({"slope"}, "in/plane.asc");
  press({"Ctrl+B"});
  EXPECT_THAT(dialogTexts(), Contains("14 inputs."));
  fill(find<QLineEdit>("Their labels"), toQt(folder / "in"), false);
  fill(find<QLineEdit>("Outputs"), toQt(folder / "out"));
  settle();
  click(find<QAbstractButton>("Show all 13"));
  EXPECT_EQ(find<QTextEdit>("Failures and warnings")->toPlainText().count(toQt(folder / "in/broken")), 13);
  press({"Escape"});
  openPlane({"slope"}, "other/plane.asc");
  press({"Ctrl+B"});
  EXPECT_EQ(find<QLineEdit>("Their labels")->text(), "");
}

TEST_F(Stumbles, ExportWarnsOfLossesBeforehandAndRemembersItsFolder) {
  openPlane({"slope"});
  fs::create_directory(folder / "results");
  press({"Ctrl+E"});
  EXPECT_THAT(dialogTexts(), Not(Contains(HasSubstr("rounded"))));
  choose(find("Type"), "uint8");
  EXPECT_THAT(dialogTexts(), Contains(HasSubstr("from 0 to 255, so values are rounded")));
  fill(find<QLineEdit>("File"), toQt(folder / "results/slope.png"), false);
  EXPECT_THAT(dialogTexts(), Contains(HasSubstr("'slope.png' loses the georeferencing")));
  EXPECT_TRUE(fs::is_empty(folder / "results"));
  press({"Return"});
  settle();
  press({"Ctrl+E"});
  EXPECT_EQ(find<QLineEdit>("File")->text(), toQt(folder / "results/plane-slope.tif"));
}

TEST_F(Stumbles, AnExportAsShownHasTheContrastAndStaysOnTheMap) {
  openPlane({});
  choose(find("Colour map"), "Grey");
  fill(find<QLineEdit>("Lowest shown"), "100");
  fill(find<QLineEdit>("Highest shown"), "355");
  settle();
  press({"Ctrl+E"});
  choose(find("Type"), "As shown");
  fill(find<QLineEdit>("File"), toQt(folder / "shown.tif"));
  settle();
  const Description written = openDataset(folder / "shown.tif").description;
  EXPECT_TRUE(coincide(written.grid, document().input().grid));
  EXPECT_EQ(written.encoding.type, ValueType::uint8);
  const std::vector<float> colours = valuesIn(folder / "shown.tif");
  for (std::size_t column = 0; column < 60; ++column)
    EXPECT_NEAR(colours[column * written.channels], std::clamp(10.0 * column - 100, 0.0, 255.0), 1);
}

TEST_F(Stumbles, ThePickerHasGroupsAndSaysWhyAStepIsNotAmongThem) {
  open("sample:photo");
  press({"Ctrl+K"});
  const auto* tiles = find<QListWidget>("Steps to add");
  EXPECT_EQ(tiles->findItems(" Geometry", Qt::MatchExactly).size(), 1);
  EXPECT_TRUE(tiles->findItems("Envelope", Qt::MatchExactly).isEmpty());
  typeText("hillsh");
  EXPECT_THAT(textsIn(find("gallery")), Contains(HasSubstr("Hillshade does not suit: it takes elevation data")));
  press({"Return"});
  EXPECT_TRUE(document().recipe().steps.empty());
}

TEST_F(Stumbles, ThePickersThumbnailsHaveTheChosenContrast) {
  writeGrid(folder / "level.asc", 40, 30, [](int, int) { return 51; });
  open(folder / "level.asc");
  choose(find("Colour map"), "Grey");
  fill(find<QLineEdit>("Highest shown"), "255");
  fill(find<QLineEdit>("Lowest shown"), "0");
  press({"Ctrl+K"});
  const auto* tiles = find<QListWidget>("Steps to add");
  settle();
  const QIcon flipped = tiles->findItems("Flip", Qt::MatchExactly).at(0)->icon();
  EXPECT_EQ(flipped.pixmap(tiles->iconSize()).toImage().pixelColor(64, 48), QColor(51, 51, 51));
}

TEST_F(Stumbles, ValuesReadAsPeopleSayThemAndAStepFoldsToOneLine) {
  open("sample:photoacoustic", {"bandpass", "high=7e6", "backproject", "speed=1536", "pixels=33,33,1", "method=das"});
  EXPECT_EQ(find<QLineEdit>("High")->text(), "7");
  EXPECT_EQ(find<QComboBox>("Method")->currentText(), "Delay and sum");
  set("bandpass", "High", "4,5");
  EXPECT_EQ(valueOf(0, "high"), "4500000");
  set("bandpass", "Low", "80 kHz");
  EXPECT_EQ(valueOf(0, "low"), "80000");
  set("bandpass", "Low", "");

  auto* card = find<QFrame>("bandpass");
  click(find("Fold or unfold", card));
  waitUntil("the step to fold", [&] { return card->height() < 40; });
  EXPECT_EQ(find<QLabel>("summary", card)->text(), "high 4.5 MHz");
}

TEST_F(Stumbles, ThePositionTakesOverFromADraggedBox) {
  openPlane({"crop", "size=20,10", "start=10,6"});
  EXPECT_EQ(find<QLineEdit>("Position x")->text(), "0.25");
  auto* slider = find<ValueSlider>("Position x");
  drag(slider, {20, 10}, {slider->width() + 50.0, 10});
  settle();
  EXPECT_EQ(document().mistake(), "");
  EXPECT_EQ(document().output().grid.indexToWorld.origin, document().input().grid.indexToWorld({40, 6, 0}));
}

TEST_F(Stumbles, AMessageNamesAFileWithoutItsFolders) {
  writeFile(folder / "broken.png", "No picture.");
  drop(folder / "broken.png");
  EXPECT_THAT(notice(), testing::StartsWith("'broken.png' "));
}

}  // namespace
}  // namespace diptych::test
