#include "ui/model/saving.h"

#include <QAbstractButton>
#include <QListWidget>
#include <QStandardPaths>
#include <QThread>
#include <future>

#include "core/data/text.h"
#include "core/workspace/workspace_file.h"
#include "tests/window/support/plane_test.h"
#include "ui/window/autosave.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Saving = PlaneTest;

TEST_F(Saving, WorkGoesOnWhileASaveWaitsForTheDisk) {
  openPlane({"slope"});
  press({"Ctrl+S"});
  chooseFile(folder / "work.diptych");
  addStep("Blur");
  {
    std::promise<void> disk;
    workbench->jobs.save(window.get(), [ready = disk.get_future().share()] {
      ready.wait();
      return Reply();
    });
    press({"Ctrl+S"});
    click(find("Remove Slope"));
    EXPECT_EQ(loadWorkspace(folder / "work.diptych").edits.recipe.steps.back().op, "slope");
  }
  settle();
  EXPECT_EQ(loadWorkspace(folder / "work.diptych").edits.recipe.steps.size(), 2);
  EXPECT_TRUE(window->isWindowModified()) << "the removal came after the save";

  press({"Ctrl+W"});
  click(find<QAbstractButton>("Save"));
  settle();
  EXPECT_FALSE(document().isOpen());
  EXPECT_EQ(loadWorkspace(folder / "work.diptych").edits.recipe.steps.size(), 1);
}

TEST_F(Saving, AWorkspaceOpensAfterItsFolderMovesAndAsksForAMissingInput) {
  openPlane({"slope"}, "old/plane.asc");
  addStep("Blur");
  const Edits edits = document().edits();
  EXPECT_TRUE(window->isWindowModified());
  press({"Ctrl+S"});
  chooseFile(folder / "old/work.diptych");
  EXPECT_FALSE(window->isWindowModified());
  press({"Ctrl+W"});

  fs::rename(folder / "old", folder / "new");
  drop(folder / "new/work.diptych");
  EXPECT_EQ(document().edits(), edits);
  press({"Ctrl+W"});

  fs::rename(folder / "new/plane.asc", folder / "found.asc");
  auto* recent = find<QListWidget>("Recent files");
  click(recent->viewport(), recent->visualItemRect(recent->item(0)).center());
  click(find<QAbstractButton>("Find it…"));
  chooseFile(folder / "found.asc");
  EXPECT_EQ(document().edits(), edits);
  EXPECT_THAT(valuesAt(view(), at(40, 20)), HasSubstr("after 45°"));
}

TEST_F(Saving, NothingUnsavedOrUnfinishedIsDroppedWithoutAQuestion) {
  openPlane({});
  addStep("Slope");
  workbench->jobs.compute("Exporting", window.get(), [](Engine&, const Job& job) -> Reply {
    while (!job.stop.stop_requested()) QThread::msleep(5);
    return {};
  });
  press({"Ctrl+Q"});
  find<QAbstractButton>("Discard");
  press({"Escape"});
  EXPECT_TRUE(document().isOpen());
  press({"Ctrl+Q"});
  click(find<QAbstractButton>("Discard"));
  EXPECT_TRUE(window->isVisible());
  click(find<QAbstractButton>("Stop and quit"));
  EXPECT_FALSE(window->isVisible());
}

TEST_F(Saving, UnsavedWorkComesBackAfterACrash) {
  const fs::path recovery =
      toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "diptych/recovery";
  {
    const Autosave autosave(*workbench);
    openPlane({});
    addStep("Aspect");
    // What a crash would leave: the copy, and no living owner.
    waitUntil("the autosave", [&] {
      std::error_code notYet;
      for (const auto& own : fs::directory_iterator(recovery, notYet)) {
        if (fs::exists(own.path() / "0.diptych")) return fs::copy_file(own.path() / "0.diptych", folder / "0.diptych");
      }
      return false;
    });
    Autosave(*workbench).offerRecovery(window->opener());
    EXPECT_EQ(notice(), "") << "a running program's copies are its own";
  }
  EXPECT_TRUE(fs::is_empty(recovery));
  fs::create_directory(recovery / "crashed");
  fs::copy_file(folder / "0.diptych", recovery / "crashed/0.diptych");
  const auto longAgo = fs::file_time_type::clock::now() - std::chrono::days(30);
  fs::last_write_time(recovery / "crashed/0.diptych", longAgo);
  fs::copy(recovery / "crashed", recovery / "declined");
  writeFile(recovery / "declined/offered", "");
  fs::last_write_time(recovery / "declined/offered", longAgo);

  restart();
  Autosave(*workbench).offerRecovery(window->opener());
  open("sample:photo");  // The offer must outlast a file that is opened at the start.
  click(find<QAbstractButton>("Recover"));
  settle();
  EXPECT_THAT(valuesAt(view(), at(40, 20)), HasSubstr("after 270°"));
  EXPECT_TRUE(window->isWindowModified());
  EXPECT_EQ(document().works().size(), 2) << "what has been on offer for a week is gone";
  EXPECT_TRUE(fs::exists(recovery / "crashed/0.diptych")) << "it stays until there is a newer copy";
}

TEST_F(Saving, AWorkspaceOfACaseOpensThoughNoFileHasItsName) {
  for (const char* name : {"case_0000.asc", "case_0001.asc"})
    writeGrid(folder / name, 6, 4, [](int, int) { return 1; });
  writeFile(folder / "work.diptych", R"({"format": 1, "input": {"path": "case.asc"}})");
  drop(folder / "work.diptych");
  settle();
  EXPECT_EQ(document().input().channels, 2);
}

TEST_F(Saving, NeverReplacesAFileThatAStepReads) {
  writeFile(folder / "ramp.json", "0 black\n500 white\n");
  openPlane({"color-relief", "ramp=" + (folder / "ramp.json").string()});
  saveFile(*workbench, toQt(folder / "ramp.json"), [] { return "{}"; });
  settle();
  EXPECT_THAT(notice(), HasSubstr("is an input"));
  EXPECT_EQ(readFile(folder / "ramp.json"), "0 black\n500 white\n");
}

TEST_F(Saving, AValueCountsThoughItIsNotEnteredOrIsWrong) {
  openPlane({"hillshade"});
  set("hillshade", "Altitude", "high");
  fill(find<QLineEdit>("Azimuth"), "90", false);
  press({"Ctrl+S"});
  chooseFile(folder / "site v1.2");
  press({"Ctrl+W"});
  drop(folder / "site v1.2.diptych");
  EXPECT_EQ(valueOf(0, "azimuth"), "90");
  EXPECT_EQ(valueOf(0, "altitude"), "high");
}

TEST_F(Saving, AWorkspaceHasOneTabAndCountsItsLooksAsWork) {
  openPlane({});
  choose(find("Colour map"), "Grey");
  EXPECT_FALSE(window->isWindowModified());
  press({"Ctrl+S"});
  chooseFile(folder / "work.diptych");
  fill(find<QLineEdit>("Lowest shown"), "100");
  drop(folder / "work.diptych");
  EXPECT_EQ(document().works().size(), 1);
  EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Saving, AWorkspaceThatMovesAloneFindsItsRampAndFollowsItsChanges) {
  writeFile(folder / "ramp.txt", "0 red\n600 red\n");
  openPlane({"color-relief", "ramp=" + (folder / "ramp.txt").string()});
  press({"Ctrl+S"});
  chooseFile(folder / "work.diptych");
  press({"Ctrl+W"});
  fs::create_directory(folder / "elsewhere");
  fs::rename(folder / "work.diptych", folder / "elsewhere/work.diptych");
  drop(folder / "elsewhere/work.diptych");
  EXPECT_EQ(colourAt(view(), at(40, 20)), QColor(Qt::red));
  for (const char* colour : {"blue", "yellow"}) {
    // As editors save.
    writeFile(folder / "new.txt", std::string("0 ") + colour + "\n600 " + colour + "\n");
    fs::rename(folder / "new.txt", folder / "ramp.txt");
    waitUntil(colour, [&] { return colourAt(view(), at(40, 20)) == QColor(colour); });
  }
}

TEST_F(Saving, AWorkspaceOpensWithoutLabelsThatAreGone) {
  writeFile(folder / "work.diptych",
            R"({"format": 1, "input": {"sample": "sample:photo"}, "labels": {"path": "gone.png"}})");
  drop(folder / "work.diptych");
  click(find<QAbstractButton>("Open without labels"));
  settle();
  EXPECT_EQ(document().input().channels, 3);
  EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Saving, NeitherAnExportNorABatchReplacesAnOpenFile) {
  openPlane({"slope"}, "in/plane.asc");
  const std::string heights = readFile(folder / "in/plane.asc");
  press({"Ctrl+E"});
  fill(find<QLineEdit>("File"), toQt(folder / "in/plane.asc"), false);
  EXPECT_FALSE(find<QAbstractButton>("Export", find("File")->window())->isEnabled());
  press({"Escape"});

  fs::copy(folder / "in", folder / "others");
  press({"Ctrl+B"});
  typeText(toQt(folder / "others"));
  click(find<QAbstractButton>("Start afresh, replacing earlier outputs"), QPointF(8, 8));
  fill(find<QLineEdit>("Outputs"), toQt(folder / "in"));
  settle();
  EXPECT_THAT(notice(), HasSubstr("is an input"));
  EXPECT_EQ(readFile(folder / "in/plane.asc"), heights);
}

}  // namespace
}  // namespace diptych::test
