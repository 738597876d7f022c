#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTabBar>
#include <QTextDocument>
#include <QThread>
#include <atomic>

#include "tests/support/device_faults.h"
#include "tests/window/support/window_test.h"

namespace diptych::test {
namespace {

using testing::HasSubstr;
using Trouble = WindowTest;

/// As a tooltip, or a label that is left to guess, would show it.
QString asShown(const QString& text) {
  if (!Qt::mightBeRichText(text)) return text;
  QTextDocument rich;
  rich.setHtml(text);
  return rich.toPlainText();
}

/// Expects each label and tooltip that holds `word` to show all of `markup` as it is, and counts them.
int countPlainUses(const QString& word, const QString& markup) {
  int uses = 0;
  for (const QWidget* widget : QApplication::allWidgets()) {
    QStringList shown{asShown(widget->toolTip())};
    if (const auto* label = qobject_cast<const QLabel*>(widget)) {
      shown << (label->textFormat() == Qt::PlainText ? label->text() : asShown(label->text()));
    }
    if (const auto* tabs = qobject_cast<const QTabBar*>(widget)) {
      for (int i = 0; i < tabs->count(); ++i) shown << asShown(tabs->tabToolTip(i));
    }
    if (const auto* list = qobject_cast<const QListWidget*>(widget)) {
      for (int i = 0; i < list->count(); ++i) shown << asShown(list->item(i)->toolTip());
    }
    for (const QString& text : shown.filter(word)) {
      EXPECT_THAT(text.toStdString(), HasSubstr(markup.toStdString())) << widget->metaObject()->className();
      ++uses;
    }
  }
  return uses;
}

TEST_F(Trouble, AFailedGpuIsReportedAndTheCpuTakesOverWithAllWorkKept) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  open(folder / "plane.asc");
  addStep("Slope");
  const Edits edits = document().edits();
  workbench->jobs.setDevice({99});
  waitUntil("the failure", [&] { return !notice().empty(); });
  settle();
  EXPECT_THAT(notice(), HasSubstr("GPU"));
  EXPECT_THAT(notice(), HasSubstr("Your work is kept"));
  click(find<QAbstractButton>("Use the CPU"));
  EXPECT_THAT(valuesAt(find<SliceView>("axial"), {600, 300}), HasSubstr("after 45°"));
  EXPECT_TRUE(workbench->previewer.isCurrent());
  EXPECT_EQ(notice(), "");
  EXPECT_EQ(document().edits(), edits);
  press({"Ctrl+Z"});
  EXPECT_TRUE(document().recipe().steps.empty());
}

TEST_F(Trouble, ADeviceThatFailsInMidWorkLeavesThePictureNoExportAndWorkThatCanBeSaved) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  open(folder / "plane.asc", {"hillshade"});
  const auto picture = frame().slices[0].after.picture;
  {
    const FailingDevice fault;
    set("hillshade", "Azimuth", "90");
    EXPECT_THAT(notice(), HasSubstr("GPU"));
    EXPECT_EQ(frame().slices[0].after.picture, picture);
    exportTo(folder / "shade.tif");
    EXPECT_FALSE(std::filesystem::exists(folder / "shade.tif"));
    press({"Ctrl+S"});
    chooseFile(folder / "work.diptych");
  }
  press({"Ctrl+W"});
  drop(folder / "work.diptych");
  EXPECT_EQ(valueOf(0, "azimuth"), "90");
  EXPECT_TRUE(workbench->previewer.isCurrent());
}

TEST_F(Trouble, AFailureComesBackAfterALaterNoticeIsDismissed) {
  workbench->notices.fail("The first.");
  workbench->notices.warn("The second.");
  workbench->notices.tell("All is well.");
  for (const char* text : {"All is well.", "The second.", "The first."}) {
    EXPECT_EQ(notice(), text);
    click(find("Dismiss"));
  }
  EXPECT_EQ(notice(), "");
}

TEST_F(Trouble, WorkOnAFileThatIsLeftDoesNotHoldUpTheNext) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  open(folder / "plane.asc");
  for (const Channel channel : {Channel::slices, Channel::cursor}) {
    const auto started = std::make_shared<std::atomic<bool>>();
    const auto endless = [started](Engine&, const Job& job, const Send&) {
      *started = true;
      while (!job.stop.stop_requested()) QThread::msleep(5);
    };
    workbench->jobs.ask(channel, window.get(), endless);
    waitUntil("the work to start", [&] { return started->load(); });
    workbench->jobs.ask(channel, window.get(), endless);
  }
  open(folder / "plane.asc", {"slope"});
  EXPECT_THAT(valuesAt(find<SliceView>("axial"), {600, 300}), HasSubstr("after 45°"));
}

TEST_F(Trouble, NamesThatLookLikeMarkupAreShownAsTheyAre) {
  const QString name = "<h1>big&amp;[*]%1";
  const std::string path = folder / name.toStdString();
  writeGrid(path + ".asc", 20, 20, risesEastward);
  for (const char* extension : {".tif", ".diptych"}) writeFile(path + extension, "Not what its name says.");
  open(path + ".asc", {"color-relief"});
  EXPECT_EQ(window->windowHandle()->title(), name + ".asc – Diptych");
  int uses = 0;
  const auto expectMoreUses = [&](const char* where) { EXPECT_GT(countPlainUses("big", name), uses) << where; };
  expectMoreUses("the tab's tooltip");
  uses = countPlainUses("big", name);

  press({"Ctrl+E"});
  fill(find<QLineEdit>("File"), toQt(path + ".tif"), false);
  expectMoreUses("the export's warning");
  press({"Escape"});

  press({"Ctrl+S"});
  chooseFile(path + ".diptych");
  QWidget* replace = find<QAbstractButton>("Replace");
  expectMoreUses("the question whether to replace");
  click(replace);
  settle();
  EXPECT_EQ(notice(), "Saved " + name.toStdString() + ".diptych.");
  drop(path + ".tif");
  expectMoreUses("the notice");
}

TEST_F(Trouble, MetadataThatLooksLikeMarkupIsShownAsItIs) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  writeFile(folder / "plane.prj", R"(LOCAL_CS["<h1>big",UNIT["metre",1]])");
  open(folder / "plane.asc", {"hillshade"});
  EXPECT_EQ(countPlainUses("big", "<h1>big"), 1) << "the CRS in the status bar";
  set("hillshade", "Azimuth", "<i>odd");
  EXPECT_EQ(countPlainUses("odd", "<i>odd"), 3) << "the step's error, and the field's and the status bar's tooltips";
}

TEST_F(Trouble, ADecimalCommaLocaleChangesNoFile) {
  ASSERT_EQ(QLocale().decimalPoint(), ",");
  writeFile(folder / "in.nrrd",
            "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nspacings: 0.5 1.25 2.5\nencoding: raw\n\n12345678");
  open(folder / "in.nrrd");
  EXPECT_EQ(document().input().grid.spacing(), (Vec3{0.5, 1.25, 2.5}));
  exportTo(folder / "out.nrrd");
  EXPECT_THAT(readFile(folder / "out.nrrd"), HasSubstr("(0.5,0,0) (0,1.25,0) (0,0,2.5)"));
}

}  // namespace
}  // namespace diptych::test
