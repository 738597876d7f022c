#include <QApplication>
#include <QLabel>

#include "core/workspace/workspace_file.h"
#include "tests/window/support/surveys_test.h"
#include "tests/window/support/tables.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using Layers = SurveysTest;

TEST_F(Layers, ADroppedFileCanOpenInATabInsteadAndNeedsAFreeName) {
  openPlane({});
  EXPECT_FALSE(window->findChild<QWidget*>("layers")->isVisible());
  writeGrid(folder / "2019.asc", 5, 5, risesEastward);
  drop(folder / "2019.asc", view());
  EXPECT_EQ(find<QLineEdit>("Name")->text(), "layer_2019");
  fill(find<QLineEdit>("Name"), "sqrt", false);
  EXPECT_FALSE(find<QAbstractButton>("Add as layer")->isEnabled());
  click(find<QAbstractButton>("Open in a tab"));
  settle();
  ASSERT_EQ(document().works().size(), 2);
  EXPECT_THAT(document().works()[0].inputs.layers, testing::IsEmpty());
}

TEST_F(Layers, ALayerFollowsItsFile) {
  openSurveys();
  writeGrid(folder / "later.asc", 60, 40, [](int column, int row) { return risesEastward(column, row) + 50; });
  fs::rename(folder / "later.asc", folder / "2019.asc");
  waitUntil("the layer is opened again", [&] { return notice().find("has changed") != std::string::npos; });
  settle();
  EXPECT_EQ(valuesAtColumn(40), "input 400 m old 450 m");
}

TEST_F(Layers, ARecipeThatLostItsLayerIsNotMeasured) {
  openSurveys({"formula", "value=v-old"});
  click(find<QAbstractButton>("Rectangle"));
  drag(view(), at(39.5, 9.5), at(42.5, 11.5));
  settle();
  EXPECT_THAT(textOfTable(find<QTableView>("Table of measurements")), HasSubstr("| 4200 m³"));
  pickForLayer("old", "Remove");
  EXPECT_THAT(find<QLabel>("withheld")->text().toStdString(), HasSubstr("Nothing is measured"));
  EXPECT_FALSE(find<QAbstractButton>("Save CSV…")->isEnabled());
  EXPECT_THAT(textsIn(window.get()), Contains(HasSubstr("this is not the result")));
}

TEST_F(Layers, RemovingAStepThatOthersReadSaysWhatTheyReadNow) {
  openPlane({"blur", "as=soft", "formula", "from=input", "value=v-soft"});
  click(find("Remove Blur"));
  settle();
  EXPECT_THAT(notice(), HasSubstr("read soft now read what Blur started from"));
}

TEST_F(Layers, TwoFilesAreWipedWithOneContrastUntilItIsUnlinkedAtAnyScale) {
  openSurveys();
  EXPECT_FALSE(window->isWindowModified());
  EXPECT_EQ(valuesAtColumn(40), "input 400 m old 393 m");
  EXPECT_EQ(frame().legends.after.colouring, frame().legends.before.colouring);
  for (const char* row : {"layer input", "layer old"}) {
    EXPECT_GT(colourAt(find("thumbnail", find(row)), {12, 16}).saturation(), 40) << row;
  }

  click(find("Link the contrast"));
  fill(find<QLineEdit>("Highest shown"), "2000");
  settle();
  EXPECT_EQ(frame().legends.after.colouring.range.high, 2000);
  EXPECT_LT(frame().legends.before.colouring.range.high, 600);
}

TEST_F(Layers, TheDifferenceAndTheMeasurementsAreOfWhatIsShown) {
  openSurveys({"slope"});
  choose(find<QComboBox>("Layer before"), "old");
  EXPECT_EQ(valuesAtColumn(40), "old 393 m Result 45°");
  EXPECT_FALSE(find<QAbstractButton>("Difference")->isEnabled()) << "degrees less metres";
  choose(find<QComboBox>("Layer after"), "input");
  click(find<QAbstractButton>("Difference"));
  settle();
  EXPECT_EQ(frame().legends.after.histogram.extent, (Interval{7, 7}));

  click(find("layer old"));
  click(find<QAbstractButton>("Rectangle"));
  drag(view(), at(39.5, 9.5), at(42.5, 11.5));
  settle();
  EXPECT_THAT(textOfTable(find<QTableView>("Table of measurements")),
              testing::ContainsRegex("old . [0-9.]+ m² . 6 . 403 m"));

  press({"Ctrl+E"});
  EXPECT_THAT(textsIn(find("File")->window()), Contains(HasSubstr("writes the result of the steps")));
  fill(find<QLineEdit>("File"), toQt(folder / "slope.tif"));
  settle();
  EXPECT_THAT(valuesIn(folder / "slope.tif"), Each(testing::FloatNear(45, 1e-3)));
}

TEST_F(Layers, ARegionOnAMapOfChangeGivesItsVolume) {
  openSurveys({"formula", "value=v - old"});
  click(find<QAbstractButton>("Rectangle"));
  drag(view(), at(39.5, 9.5), at(42.5, 11.5));
  settle();
  EXPECT_THAT(textOfTable(find<QTableView>("Table of measurements")), HasSubstr("| 4200 m³"));
}

TEST_F(Layers, ABlendOfScansKeepsItsOwnColoursWhateverTheContrastOfTheInput) {
  open("sample:head", {"crop", "size=40,40,8", "blend", "with=input"});
  click(find<QAbstractButton>("Before"));
  fill(find<QLineEdit>("Highest shown"), "5000");
  settle();
  EXPECT_EQ(frame().legends.before.colouring.range.high, 5000);
  EXPECT_EQ(frame().legends.after.colouring.range, (Interval{0, 255}));
}

TEST_F(Layers, AFileInAnotherCrsGetsAViewOfItsOwnAndItsOwnRemedy) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  window->opener().open({.names = {.image = folder / "plane.asc",
                                   .options = {.crs = "EPSG:32610"},
                                   .layers = {{"old", {folder / "plane.asc", {.crs = "EPSG:32611"}}}}}});
  settle();
  EXPECT_FALSE(find<QAbstractButton>("Wipe")->isEnabled());
  EXPECT_THAT(valuesAt(find<SliceView>("input"), {200, 300}), testing::Not(HasSubstr("old")));

  writeFile(folder / "plane.prj", "no projection");
  pickForLayer("old", "Open again as…");
  fill(find<QLineEdit>("CRS"), "");
  settle();
  EXPECT_THAT(notice(), HasSubstr("Give one with Open again as in the layer's menu."));
  EXPECT_TRUE(find<QAbstractButton>("Wipe")->isEnabled());
}

TEST_F(Layers, ARenameFollowsThroughTheStepsAndIsUndoneAsOne) {
  openSurveys({"formula", "value=v - old + 0*old(1,0)", "mask", "with=old"});
  click(find("layer old"));
  pickForLayer("old", "Rename");
  fill(find<QLineEdit>("New name"), "first");
  EXPECT_EQ(words(), "formula value=v - first + 0*first(1,0) mask with=first");
  EXPECT_EQ(valuesAtColumn(40), "input 400 m first 393 m");
  pickForLayer("first", "Rename");
  fill(find<QLineEdit>("New name"), "input");
  EXPECT_THAT(notice(), HasSubstr("cannot name a layer"));
  click(find<QAbstractButton>("Undo"));
  EXPECT_EQ(words(), "formula value=v - old + 0*old(1,0) mask with=old");
  EXPECT_EQ(valuesAtColumn(40), "input 400 m old 393 m");
}

TEST_F(Layers, OneThatIsRemovedOrReplacedComesBackWithUndo) {
  openSurveys({"formula", "value=v - old"});
  pickForLayer("old", "Remove");
  EXPECT_THAT(textsIn(find<QFrame>("formula")), Contains(HasSubstr("'old'")));
  EXPECT_EQ(valuesAtColumn(40), "400 m");
  click(find<QAbstractButton>("Undo"));
  pickForLayer("old", "Replace by a file…");
  chooseFile(folder / "plane.asc");
  EXPECT_EQ(valuesAtColumn(40), "before 400 m after 0 m");
  click(find<QAbstractButton>("Undo"));
  EXPECT_EQ(valuesAtColumn(40), "before 400 m after 7 m");
}

TEST_F(Layers, AWorkspaceKeepsOneWhoseFileIsMissingUntilItIsFound) {
  openSurveys({"formula", "value=v - old"});
  press({"Ctrl+S"});
  chooseFile(folder / "work.diptych");
  press({"Ctrl+W"});
  fs::rename(folder / "2019.asc", folder / "moved.asc");
  drop(folder / "work.diptych");
  EXPECT_THAT(notice(), HasSubstr("2019.asc"));
  EXPECT_THAT(textsIn(find<QFrame>("formula")), Contains("The file of 'old' is missing."));
  press({"Ctrl+S"});
  settle();
  EXPECT_EQ(loadWorkspace(folder / "work.diptych").inputs.layers.at("old").name, folder / "2019.asc");

  pickForLayer("old", "Find the file…");
  chooseFile(folder / "moved.asc");
  EXPECT_EQ(valuesAtColumn(40), "before 400 m after 7 m");
  EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Layers, AnExportNeverReplacesOne) {
  openSurveys({"slope"});
  const std::string original = readFile(folder / "2019.asc");
  exportTo(folder / "2019.asc");
  EXPECT_NE(QApplication::activeModalWidget(), nullptr);
  EXPECT_EQ(readFile(folder / "2019.asc"), original);
}

TEST_F(Layers, ABatchTakesOneFileForAllOrPairsAFolderByName) {
  for (const auto& [name, height] : {std::pair{"in/a.asc", 10}, {"in/b.asc", 20}, {"old/a.asc", 1}, {"old/b.asc", 2}}) {
    fs::create_directories((folder / name).parent_path());
    writeGrid(folder / name, 6, 4, [value = height](int, int) { return value; });
  }
  open(folder / "in/a.asc", {"formula", "value=v - old"});
  addLayer("old", folder / "old/a.asc");
  for (const bool pairs : {false, true}) {
    press({"Ctrl+B"});
    fill(find<QLineEdit>("Inputs"), toQt(folder / "in"), false);
    EXPECT_EQ(find<QLineEdit>("Layer old")->text(), toQt(folder / "old"));
    if (!pairs) fill(find<QLineEdit>("Layer old"), toQt(folder / "old/a.asc"), false);
    fill(find<QLineEdit>("Outputs"), toQt(folder / (pairs ? "paired" : "one")));
    settle();
    EXPECT_THAT(notice(), HasSubstr("2 written"));
  }
  EXPECT_THAT(valuesIn(folder / "one/b.asc"), Each(19));
  EXPECT_THAT(valuesIn(folder / "paired/b.asc"), Each(18));
}

}  // namespace
}  // namespace diptych::test
