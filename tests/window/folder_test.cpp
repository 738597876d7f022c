#include "ui/model/folder.h"

#include <QListView>
#include <QProcess>
#include <QScrollBar>

#include "tests/window/support/window_test.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::HasSubstr;

class Folders : public WindowTest {
 protected:
  /// Of one level throughout.
  fs::path write(const std::string& name, int level, QSize size = {40, 30}) {
    fs::create_directories((folder / name).parent_path());
    QImage picture(size, QImage::Format_Grayscale8);
    picture.fill(level);
    picture.save(toQt(folder / name));
    return folder / name;
  }

  void pressAndWait(const char* keys) {
    press({keys});
    settle();
  }

  std::string shownName() { return shortName(document().work().workspace.inputs.image).toStdString(); }
  const std::vector<float>& shownValues() { return frame().slices[0].after.patch->values; }
  static QListView* strip() { return find<QListView>("Files of the folder"); }
  static QImage thumbnail(int row) { return strip()->model()->index(row, 0).data(Qt::DecorationRole).value<QImage>(); }

  int levelOfThumbnail(int row) {
    waitUntil("a thumbnail", [&] { return !thumbnail(row).isNull(); });
    return thumbnail(row).pixelColor(thumbnail(row).rect().center()).red();
  }
};

TEST_F(Folders, PageKeysStepInOrderWithTheSameStepsContrastZoomAndRegions) {
  write("in/p10.png", 30, {80, 60});
  write("in/p2.png", 20);
  open(write("in/p1.png", 10), {"formula", "value=v*2"});
  auto* view = find<SliceView>("axial");
  fill(find<QLineEdit>("Highest shown"), "100");
  pressAndWait("+");
  press({"T"});
  drag(view, {200, 200}, {300, 300});
  const Edits edits = document().edits();
  const double pixelLength = length(view->scene().camera.right);

  pressAndWait("PgDown");
  EXPECT_EQ(shownName(), "p2.png");
  EXPECT_THAT(shownValues(), Each(40));
  for (int i = 0; i < 3; ++i) press({"PgDown"});
  settle();
  EXPECT_THAT(shownValues(), Each(60));
  EXPECT_EQ(find<QLabel>("place")->text(), "3 / 3");
  EXPECT_EQ(frame().legends.before.colouring.range.high, 100);
  EXPECT_NEAR(length(view->scene().camera.right), pixelLength, 1e-9);
  EXPECT_NEAR(view->scene().camera.centre.x, 39.5, 1e-6) << "the middle of one is the middle of the other";
  EXPECT_EQ(document().edits().marks, edits.marks);
  EXPECT_TRUE(window->isWindowModified());
  press({"Ctrl+Z"});
  EXPECT_TRUE(document().edits().marks.empty());
  EXPECT_EQ(shownName(), "p10.png");
  click(strip()->viewport(), strip()->visualRect(strip()->model()->index(0, 0)).center());
  settle();
  EXPECT_THAT(shownValues(), Each(20));
  EXPECT_EQ(document().works().size(), 1);
}

TEST_F(Folders, MerelySteppingLeavesNothingToSave) {
  write("in/b.png", 20);
  drop(write("in/a.png", 10));
  pressAndWait("PgDown");
  EXPECT_EQ(shownName(), "b.png");
  EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Folders, TheStripHasTheStepsAndTheContrastAndComputesOnlyWhatIsInSight) {
  for (int i = 0; i < 60; ++i) write("in/p" + std::to_string(i) + ".png", i + 10);
  open(folder / "in/p0.png");
  EXPECT_EQ(levelOfThumbnail(2), 12);
  fill(find<QLineEdit>("Highest shown"), "51");
  EXPECT_EQ(levelOfThumbnail(2), 60);
  document().edit([](Edits& edits) { edits.recipe.steps = {{"brightness", {{"factor", "2"}}}}; });
  EXPECT_EQ(levelOfThumbnail(2), 120);
  settle();
  EXPECT_TRUE(thumbnail(30).isNull());
  strip()->verticalScrollBar()->setValue(strip()->verticalScrollBar()->maximum());
  EXPECT_EQ(levelOfThumbnail(59), 255);

  QWidget* list = strip();
  click(find("Hide the strip"));
  EXPECT_FALSE(list->isVisible());
  pressAndWait("PgDown");
  EXPECT_EQ(shownName(), "p1.png");
  press({"F9"});
  EXPECT_TRUE(list->isVisible());
}

TEST_F(Folders, PartnersGoByNameAndAMissingOneIsSaid) {
  for (const char* name : {"in/b.png", "in/c.png"}) write(name, 100);
  write("labels/c.bmp", 3);
  write("masks/c_mask.png", 30);
  open(write("in/a.png", 100), {}, write("labels/a.png", 1));
  addLayer("mask", write("masks/a_mask.png", 10));
  document().edit([](Edits& edits) { edits.recipe.steps = {{"formula", {{"value", "v + mask"}}}}; });
  document().edit([](Edits& edits) { edits.recipe.steps[0].values["value"] = "v - mask"; });

  pressAndWait("PgDown");
  EXPECT_THAT(notice(), HasSubstr("'b.png' has no labels named 'b' in 'labels'."));
  EXPECT_THAT(notice(), HasSubstr("'b.png' has no layer named 'b_mask' in 'masks'."));
  EXPECT_FALSE(document().inputs().labels);
  EXPECT_FALSE(find<QAbstractButton>("Export")->isEnabled());

  pressAndWait("PgDown");
  EXPECT_EQ(notice(), "");
  EXPECT_EQ(document().inputs().labels.value().name, folder / "labels/c.bmp");
  EXPECT_THAT(shownValues(), Each(70));
  pressAndWait("Ctrl+Z");
  EXPECT_THAT(shownValues(), Each(130)) << "undo must not bring the first file's layer back";
  press({"Ctrl+B"});
  settle();
  EXPECT_EQ(find<QLabel>("count")->text(), "3 inputs; 1 without labels will fail.");
  EXPECT_EQ(find<QLineEdit>("Layer mask")->text(), "") << "one file's mask must not serve them all";
}

TEST_F(Folders, LabelsOfAnotherNameStayWithTheirFile) {
  write("in/b.png", 100);
  open(write("in/a.png", 100), {}, write("drawn.png", 1));
  pressAndWait("PgDown");
  EXPECT_FALSE(document().inputs().labels);
  EXPECT_THAT(notice(), HasSubstr("has no labels"));
  pressAndWait("PgUp");
  EXPECT_EQ(document().inputs().labels.value().name, folder / "drawn.png");
}

TEST_F(Folders, ADamagedFileIsNamedAndPassed) {
  write("in/c.png", 30);
  writeFile(folder / "in/b.png", "This is no picture.");
  open(write("in/a.png", 10));
  pressAndWait("PgDown");
  EXPECT_THAT(notice(), testing::StartsWith("'b.png'"));
  EXPECT_EQ(shownName(), "a.png");
  pressAndWait("PgDown");
  EXPECT_THAT(shownValues(), Each(30));
}

TEST_F(Folders, AFileThatWasReadAheadIsReadAgainIfItHasChanged) {
  write("in/b.png", 20);
  open(write("in/a.png", 10));
  const auto readAhead = [&] {
    return document().work().folder->recent->open(folder / "in/b.png", "", {}, 3).image.source;
  };
  const auto source = readAhead();
  pressAndWait("PgDown");
  EXPECT_EQ(document().inputs().image.source, source);
  pressAndWait("PgUp");
  write("in/b.png", 99);
  pressAndWait("PgDown");
  EXPECT_THAT(shownValues(), Each(99));
}

TEST_F(Folders, OfPicturesOpenOneByOneOrAsAStack) {
  for (int i = 0; i < 3; ++i) write("in/s" + std::to_string(i) + ".png", i);
  drop(folder / "in");
  EXPECT_EQ(shownName(), "s0.png");
  click(find<QAbstractButton>("Stack them"));
  settle();
  EXPECT_EQ(document().input().grid.size[2], 3);
  EXPECT_EQ(document().works().size(), 1);
}

TEST_F(Folders, ATarIsSteppedThroughAndExportedBeside) {
  write("records/a.png", 10);
  write("records/b.png", 20);
  ASSERT_EQ(
      QProcess::execute("tar", {"-cf", toQt(folder / "set.tar"), "-C", toQt(folder / "records"), "a.png", "b.png"}), 0);
  drop(folder / "set.tar");
  pressAndWait("PgDown");
  EXPECT_THAT(shownValues(), Each(20));
  press({"Ctrl+E"});
  pressAndWait("Return");
  EXPECT_THAT(valuesIn(folder / "b-copy.png"), Each(20));
  press({"Ctrl+B"});
  fill(find<QLineEdit>("Outputs"), toQt(folder / "out"));
  settle();
  EXPECT_THAT(valuesIn(folder / "out/set/a.png"), Each(10));
}

TEST_F(Folders, FilesOpenedTogetherKeepTheirOrder) {
  writeGrid(folder / "slow.asc", 600, 600, risesEastward);
  const std::vector<std::string> names{folder / "slow.asc", write("a.png", 1), write("b.png", 2), "sample:cells"};
  window->opener().open(toQt(folder / "missing.png"));
  for (const std::string& name : names) window->opener().open(toQt(name));
  settle();
  std::vector<std::string> tabs;
  for (const Work& work : document().works()) tabs.push_back(work.name());
  EXPECT_EQ(tabs, names);
}

}  // namespace
}  // namespace diptych::test
