#include <QClipboard>
#include <QGuiApplication>
#include <QProcess>
#include <cmath>

#include "tests/window/support/surveys_test.h"
#include "ui/controls/value_slider.h"

namespace diptych::test {
namespace {

double hills(int column, int row) { return 900 + 80 * std::sin(column / 9.0) * std::cos(row / 7.0) + row; }

/// Each builds a recipe by the window's own controls, and expects the bytes that a command writes.
class LayerJobs : public SurveysTest {
 protected:
  void apply(std::vector<std::string> words, const std::string& output) {
    words.insert(words.begin(), "apply");
    words.insert(words.end(), {"--device", "cpu", "-o", folder / output});
    const ProgramResult result = runDiptych(words);
    ASSERT_EQ(result.status, 0) << result.errors;
  }

  void expectExportOf(const std::vector<std::string>& words, const std::string& extension) {
    exportTo(folder / ("window" + extension));
    apply(words, "command" + extension);
    EXPECT_TRUE(readFile(folder / ("window" + extension)) == readFile(folder / ("command" + extension)));

    press({"Ctrl+E"});
    fill(find<QLineEdit>("File"), toQt(folder / ("copied" + extension)), false);
    click(find<QAbstractButton>("Copy as command"));
    press({"Esc"});
    const QString line = QGuiApplication::clipboard()->text();
    ASSERT_EQ(QProcess::execute("sh", {"-c", DIPTYCH_PROGRAM + line.mid(line.indexOf(' ')) + " --device cpu --quiet"}),
              0);
    EXPECT_TRUE(readFile(folder / ("window" + extension)) == readFile(folder / ("copied" + extension)))
        << line.toStdString();
  }
};

TEST_F(LayerJobs, TwoSurveysOnOtherGridsGiveAMapOfChange) {
  writeGrid(folder / "2024.asc", 90, 60, hills);
  writeGrid(folder / "fine.asc", 80, 60,
            [](int column, int row) { return hills(column, row) - (column > 40 ? 5 : 0); });
  apply({folder / "fine.asc", "resample", "spacing=7"}, "2019.tif");
  open(folder / "2024.asc");
  addLayer("old", folder / "2019.tif");
  addStep("Formula");
  EXPECT_EQ(words(), "formula value=v - old");
  const std::string formula = "where(abs(v - old) > a, v - old, nodata)";
  enterFormula(toQt(formula));
  set("formula", "a", "0.3");
  expectExportOf(
      {folder / "2024.asc", "--with", "old=" + (folder / "2019.tif").string(), "formula", "value=" + formula, "a=0.3"},
      ".tif");
  EXPECT_NEAR(valuesIn(folder / "window.tif").at(30 * 90 + 60), 5, 0.5);
}

TEST_F(LayerJobs, SlopeClassesAreDrapedOverAHillshade) {
  writeGrid(folder / "dem.asc", 90, 60, hills);
  writeFile(folder / "classes.txt", "0 255 255 255\n20 255 220 0\n35 220 0 0\n");
  open(folder / "dem.asc", {"hillshade"});
  addStep("Slope", "input");
  addStep("Colour relief", "The result");
  click(find("Choose a file", find<QFrame>("color-relief")));
  chooseFile(folder / "classes.txt");
  addStep("Blend");
  choose(find<QComboBox>("Mode"), "multiply");
  auto* opacity = find<ValueSlider>("Opacity");
  drag(opacity, {20, 10}, {opacity->width() + 30.0, 10});
  settle();
  expectExportOf({folder / "dem.asc", "hillshade", "as=shade", "slope", "from=input", "color-relief",
                  "ramp=" + (folder / "classes.txt").string(), "blend", "with=shade", "mode=multiply"},
                 ".tif");
}

TEST_F(LayerJobs, AnMrIsPutOnTheGridOfACt) {
  apply({"sample:head", "resample", "spacing=4"}, "mr.nii.gz");
  apply({"sample:head", "resample", "spacing=3,3,7", "crop", "size=40,50,12"}, "ct.nii.gz");
  open(folder / "mr.nii.gz");
  click(find<QAbstractButton>("Add layer"));
  chooseFile(folder / "ct.nii.gz");
  addStep("Resample");
  choose(find<QComboBox>("Like"), "ct");
  settle();
  EXPECT_EQ(words(), "resample like=ct") << "the spacing gives way";
  expectExportOf({folder / "mr.nii.gz", "--with", "ct=" + (folder / "ct.nii.gz").string(), "resample", "like=ct"},
                 ".nii.gz");
}

TEST_F(LayerJobs, ACropAroundAnObjectFollowsNewLabels) {
  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  for (const int middle : {10, 45}) {
    writeGrid(folder / (std::to_string(middle) + ".asc"), 60, 40,
              [=](int column, int row) { return std::abs(column - middle) < 3 && std::abs(row - 20) < 3; });
  }
  open(folder / "plane.asc", {"object-crop", "size=8,8"}, folder / "10.asc");
  press({"Ctrl+L"});
  chooseFile(folder / "45.asc");
  expectExportOf({folder / "plane.asc", "--labels", folder / "45.asc", "object-crop", "size=8,8"}, ".tif");
  EXPECT_THAT(valuesIn(folder / "window.tif"), testing::Each(testing::Gt(350)));
}

}  // namespace
}  // namespace diptych::test
