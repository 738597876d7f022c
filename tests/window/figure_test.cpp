#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScopeGuard>

#include "core/workspace/workspace_file.h"
#include "tests/window/support/plane_test.h"

namespace diptych::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

class Figures : public PlaneTest {
 protected:
  static void openDialog(const QString& type) {
    press({"Ctrl+P"});
    choose(find("Type"), type);
    fill(find("Resolution"), "100", false);
  }

  static void pressWhenReady(const QString& text) {
    auto* button = find<QAbstractButton>(text);
    waitUntil("the figure to be ready", [&] { return button->isEnabled(); });
    click(button);
  }

  void save(const std::string& name) {
    pressWhenReady("Save…");
    chooseFile(folder / name);
  }

  static void toggle(const QString& text) { click(find<QAbstractButton>(text), QPointF(8, 8)); }

  std::vector<std::string> textsOf(const std::string& svg) {
    std::vector<std::string> texts;
    for (const auto& match : QRegularExpression(">([^<>]+)</text>").globalMatch(toQt(readFile(folder / svg))))
      texts.push_back(match.captured(1).toStdString());
    return texts;
  }

  static ProgramResult runWithoutDisplay(const std::vector<std::string>& words) {
    const auto restore = qScopeGuard([display = qgetenv("DISPLAY")] { qputenv("DISPLAY", display); });
    qunsetenv("DISPLAY");
    return runDiptych(words);
  }
};

TEST_F(Figures, AreCroppedToTheDataAndHaveTheWindowsColours) {
  openPlane({});
  choose(find("Colour map"), "Embers");
  fill(find("Highest shown"), "400");
  settle();
  const QColor west = colourAt(view(), at(15, 20)), east = colourAt(view(), at(50, 20));
  openDialog("PNG");
  for (const char* part : {"Legend", "Scale bar", "Coordinates", "North arrow"}) toggle(part);
  fill(find("Width"), "127", false);
  save("plane.png");

  const QImage figure(toQt(folder / "plane.png"));
  EXPECT_EQ(figure.width(), 500);
  EXPECT_NEAR(figure.dotsPerMeterX(), 100 / 0.0254, 1);
  constexpr double margin = 6.25, cell = (500 - 2 * margin) / 60;
  EXPECT_NEAR(figure.height(), 40 * cell + 2 * margin, 1.5);
  EXPECT_NEAR(figure.pixelColor(margin + 15.5 * cell, 100).red(), west.red(), 3);
  EXPECT_NEAR(figure.pixelColor(margin + 15.5 * cell, 100).blue(), west.blue(), 3);
  EXPECT_EQ(figure.pixelColor(margin + 50.5 * cell, 100), east);
}

TEST_F(Figures, AreWholeThoughATableHasTakenPartOfTheView) {
  writeGrid(folder / "tall.asc", 40, 60, risesEastward);
  open(folder / "tall.asc");
  press({"L"});
  drag(view(), at(5, 5), at(20, 20));
  settle();
  openDialog("PNG");
  EXPECT_EQ(find<QComboBox>("Area")->currentText(), "All the data");
}

TEST_F(Figures, KeepTextAndLinesAsVectorsAndFollowTheZoom) {
  openPlane({"contours", "interval=50", "slope", "classify", "breaks=30,50"});
  document().edit([](Edits& edits) {
    edits.marks = {{"Profile", Mark::Shape::line, {{500250, 5100200, 0}, {500350, 5100200, 0}}}};
  });
  openDialog("SVG");
  fill(find("Title"), "Steep & even", false);
  save("all.svg");
  EXPECT_THAT(textsOf("all.svg"), IsSupersetOf({"Steep &amp; even", "Slope", "30 to 50°", "every 50 m", "250",
                                                "Profile", "N", "100 m", "500100", "5100300"}));
  EXPECT_THAT(readFile(folder / "all.svg"), HasSubstr("width=\"170mm\""));

  for (int i = 0; i < 2; ++i) press({"+"});
  settle();
  openDialog("SVG");
  save("zoomed.svg");
  EXPECT_THAT(textsOf("zoomed.svg"), testing::AllOf(Contains("500300"), Not(Contains("500100"))));
}

TEST_F(Figures, OfAWorkspaceAreTheSameWithoutADisplay) {
  openPlane({"slope"});
  fill(find("Highest shown"), "60");
  settle();
  writeFile(folder / "work.diptych", toJson(document().work().workspace, folder.path()));
  openDialog("PNG");
  choose(find("Show"), "Both");
  choose(find("Paper"), "Dark");
  pressWhenReady("Copy");
  settle();
  const QImage copied = QApplication::clipboard()->image();

  std::vector<std::string> words{"view",     folder / "work.diptych",
                                 "--figure", folder / "same.png",
                                 "--sides",  "both",
                                 "--dark",   "--dpi",
                                 "100",      "--device",
                                 "cpu"};
  const ProgramResult first = runWithoutDisplay(words);
  ASSERT_EQ(first.status, 0) << first.errors;
  const QImage written(toQt(folder / "same.png"));
  ASSERT_EQ(written.size(), copied.size());
  EXPECT_EQ(written.pixelColor(1, 1), QColor(Qt::black));
  for (const int x : {100, 250, 500}) EXPECT_EQ(written.pixelColor(x, 100), copied.pixelColor(x, 100));

  EXPECT_THAT(runWithoutDisplay(words).errors, HasSubstr("--overwrite"));
  words.emplace_back("--overwrite");
  EXPECT_EQ(runWithoutDisplay(words).status, 0);
}

TEST_F(Figures, ByCommandHaveTheirSizeOrAreRefused) {
  const auto run = [&](const std::string& name, std::vector<std::string> more) {
    more.insert(more.begin(), {"view", "sample:photo", "--device", "cpu", "--figure", folder / name});
    return runWithoutDisplay(more);
  };
  ASSERT_EQ(run("page.pdf", {"--size", "127x254", "--title", "A title"}).status, 0);
  EXPECT_THAT(readFile(folder / "page.pdf"), testing::AllOf(HasSubstr("/MediaBox [0 0 360"), HasSubstr("/FontFile")));
  EXPECT_THAT(run("a.jpg", {}).errors, HasSubstr(".png, .pdf, .svg"));
  EXPECT_THAT(run("a.png", {"--views", "3d"}).errors, HasSubstr("OpenGL"));
  EXPECT_THAT(run("a.png", {"--views", "coronal"}).errors, HasSubstr("no view 'coronal'"));
  EXPECT_THAT(run("a.png", {"--parts", "north"}).errors, HasSubstr("only a map"));
  EXPECT_THAT(run("a.png", {"--size", "wide"}).errors, HasSubstr("millimetres"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));

  writeGrid(folder / "plane.asc", 6, 4, risesEastward);
  ASSERT_EQ(runDiptych({"apply", folder / "plane.asc", "-o", folder / "input.png"}).status, 0);
  const std::string input = readFile(folder / "input.png");
  EXPECT_NE(runWithoutDisplay({"view", folder / "input.png", "--figure", folder / "input.png", "--overwrite"}).status,
            0);
  EXPECT_EQ(readFile(folder / "input.png"), input);
}

TEST_F(Figures, RenderThe3dViewAnewOnTheirOwnPaper) {
  openPlane({"hillshade"});
  press({"D"});
  settle();
  const QImage onScreen = pixelsOf(find("3d"));
  openDialog("PNG");
  save("solid.png");
  const QImage figure(toQt(folder / "solid.png"));
  EXPECT_EQ(figure.pixelColor(20, 20), QColor(Qt::white));
  EXPECT_LT(figure.pixelColor(figure.width() / 2, 240).lightness(), 245);
  const QRect middle(100, 60, 600, 300);
  EXPECT_EQ(pixelsOf(find("3d")).copy(middle), onScreen.copy(middle));
}

}  // namespace
}  // namespace diptych::test
