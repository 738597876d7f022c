#include <QClipboard>
#include <QGuiApplication>
#include <QProcess>
#include <QSpinBox>
#include <random>

#include "core/data/text.h"
#include "core/steps/words.h"
#include "tests/window/support/window_test.h"
#include "ui/steps/step_card.h"

// Whatever has been done in the window, the picture, Export, Batch and "Copy as command" give the same values.
namespace diptych::test {
namespace {

namespace fs = std::filesystem;

constexpr int files = 4;

/// The same bits, with all nodata alike.
MATCHER(same, "") {  // NOLINT(readability-identifier-naming): the macro names a class after it
  return std::get<0>(arg) == std::get<1>(arg) || (std::isnan(std::get<0>(arg)) && std::isnan(std::get<1>(arg)));
}

class Agreement : public WindowTest {
 protected:
  int below(std::size_t count) { return std::uniform_int_distribution(0, static_cast<int>(count) - 1)(random_); }

  /// Each is small enough to be shown cell for cell.
  void write(const std::string& name, int file, const std::function<int(int, int)>& value) {
    const int width = 40 + 4 * (file % 2), height = 30;
    const fs::path path = folder / (name + extension_);
    fs::create_directories(path.parent_path());
    if (extension_ == ".asc") return writeGrid(path, width, height, value);
    const bool isColour = name.starts_with("in/");
    QImage picture(width, height, isColour ? QImage::Format_RGB888 : QImage::Format_Grayscale8);
    const int channels = isColour ? 3 : 1;
    for (int y = 0; y < height; ++y) {
      for (int i = 0; i < width * channels; ++i) picture.scanLine(y)[i] = value(i / channels, y);
    }
    picture.save(toQt(path));
  }

  void start(const std::string& extension, std::vector<std::string> steps) {
    extension_ = extension;
    steps_ = std::move(steps);
    steps_.insert(steps_.end(), {"flip axes=x p=0.5", "rotate angle=-30..30", "crop size=28,22 position=0..1,0..1",
                                 "object-crop size=24,20", "formula value=v-own/2", "formula value=v+shared"});
    for (int file = 0; file < files; ++file) {
      const std::string name = "f" + std::to_string(file);
      write("in/" + name, file, [&](int, int) { return below(200); });
      write("own/" + name, file, [&](int x, int y) { return x + y + 20 * file; });
      for (const int set : {0, 1}) {
        write("labels" + std::to_string(set) + "/" + name, file, [&](int x, int y) {
          return std::abs(x - 5 - 4 * file - 15 * set) < 3 && std::abs(y - 8 - 12 * set) < 4 ? 1 + file : 0;
        });
      }
    }
    write("shared", 1, [](int x, int) { return x; });
    open("sample:cells");
    drop(folder / ("in/f0" + extension));
    document().edit([](Edits& edits) { edits.recipe.steps.clear(); });
    openLabels();
    addLayer("own", folder / ("own/f0" + extension));
    addLayer("shared", folder / ("shared" + extension));
    undoFloor_ = document().work().past.size();
    addRandomStep();
  }

  std::string stem() { return "f" + std::to_string(document().work().placeInFolder); }

  void openLabels() {
    labelSet_ = "labels" + std::to_string(below(2));
    window->opener().openLabels(toQt(folder / labelSet_ / (stem() + extension_)));
    settle();
  }

  void addRandomStep() {
    const std::vector<Step> added = parseSteps(split(steps_[below(steps_.size())], " "));
    document().edit([&](Edits& edits) {
      std::vector<Step>& steps = edits.recipe.steps;
      if (steps.size() > 3) steps.erase(steps.begin() + below(steps.size()));
      steps.insert(steps.begin() + below(steps.size() + 1), added.front());
    });
  }

  QWidget* partOfSomeStep(const std::function<QWidget*(StepCard*)>& part) {
    QList<StepCard*> cards = window->findChildren<StepCard*>();
    cards.removeIf([](const StepCard* card) { return card->isHidden(); });
    return cards.isEmpty() ? window->findChild<QWidget*>("place") : part(cards[below(cards.size())]);
  }

  void act() {
    const auto key = [](const char* keys) { return [=] { press({keys}); }; };
    const std::vector<std::pair<std::string, std::function<void()>>> actions{
        {"add", [&] { addRandomStep(); }},
        {"add", [&] { addRandomStep(); }},
        {"next", key("PgDown")},
        {"next", key("PgDown")},
        {"previous", key("PgUp")},
        {"dice", key("R")},
        {"labels", [&] { openLabels(); }},
        {"stop", [&] { click(partOfSomeStep([](StepCard* card) { return find("title", card); })); }},
        {"switch",
         [&] { click(partOfSomeStep([](StepCard* card) { return find("Apply " + card->accessibleName(), card); })); }},
        {"seed", [&] { document().edit([&](Edits& edits) { edits.recipe.seed = below(100); }); }},
        {"contrast", [&] { fill(find<QLineEdit>("Lowest shown"), QString::number(-below(50))); }},
        {"undo",
         [&] {
           if (document().work().past.size() > undoFloor_) press({"Ctrl+Z"});
         }},
        {"redo", key("Ctrl+Shift+Z")},
        {"tabs", [&] {
           for (int i = 0; i < 2; ++i) press({"Ctrl+Tab"});
         }}};
    const auto& [name, action] = actions[below(actions.size())];
    story_ += " " + name;
    action();
    // Some actions come before the last one's picture.
    if (below(3) > 0 || name == "next" || name == "previous") settle();
  }

  /// Exports to one name, and runs the command that the dialog copies for another.
  void exportAndRunCommand(const std::string& extension, const QString& type) {
    press({"Ctrl+E"});
    if (!type.isEmpty()) choose(find("Type"), type);
    find<QLineEdit>("File")->setText(toQt(results_ / ("command" + extension)));
    settle();  // A warning moves the buttons.
    click(find<QAbstractButton>("Copy as command"));
    find<QLineEdit>("File")->setText(toQt(results_ / ("export" + extension)));
    settle();
    click(find<QAbstractButton>("Export"));
    const QString command = QGuiApplication::clipboard()->text();
    QProcess shell;
    shell.start("sh", {"-c", "diptych() { '" DIPTYCH_PROGRAM "' \"$@\" --device cpu; }; " + command});
    settle();
    ASSERT_TRUE(shell.waitForFinished(-1) && shell.exitCode() == 0)
        << command.toStdString() << shell.readAllStandardError().toStdString();
  }

  void checkExport() {
    results_ = folder / ("results" + std::to_string(++checks_));
    fs::create_directory(results_);
    ASSERT_NO_FATAL_FAILURE(exportAndRunCommand(".npy", {}));
    const Patch& shown = *frame().slices[0].after.patch;
    ASSERT_EQ(shown.region, shown.full.whole());
    std::vector<float> exported = valuesIn(results_ / "export.npy");
    std::ranges::replace(exported, -9999, NAN);  // Integers in a .npy keep their mark of nodata.
    EXPECT_THAT(exported, testing::Pointwise(same(), shown.values));
    EXPECT_EQ(readFile(results_ / "command.npy"), readFile(results_ / "export.npy"));
    EXPECT_EQ(readFile(results_ / "command-labels.npy"), readFile(results_ / "export-labels.npy"));
  }

  void checkAsShown() {
    ASSERT_NO_FATAL_FAILURE(exportAndRunCommand(".png", "As shown"));
    const Picture& shown = *frame().slices[0].after.picture;
    const QImage expected(reinterpret_cast<const uchar*>(shown.pixels.get()), shown.width, shown.height,
                          QImage::Format_RGBA8888);
    // Any colour is as good as another where it is transparent.
    EXPECT_EQ(QImage(toQt(results_ / "export.png")).convertedTo(QImage::Format_ARGB32_Premultiplied),
              expected.convertedTo(QImage::Format_ARGB32_Premultiplied));
    EXPECT_EQ(readFile(results_ / "command.png"), readFile(results_ / "export.png"));
  }

  /// With the inputs, labels and layers that the dialog proposes.
  void checkBatch() {
    const fs::path outputs = results_ / "batch";
    const std::uint64_t sample = document().recipe().sample;
    press({"Ctrl+B"});
    EXPECT_EQ(find<QLineEdit>("Their labels")->text(), toQt(folder / labelSet_));
    find<QComboBox>("Format")->setCurrentText("NumPy array (.npy)");
    find<QSpinBox>("Samples of each")->setValue(static_cast<int>(sample) + 1);
    find<QLineEdit>("Outputs")->setText(toQt(outputs));
    find<QLineEdit>("Output labels")->setText(toQt(outputs) + "-labels");
    click(find<QAbstractButton>("Start"));
    settle();
    if (document().view().lastStep) {
      document().changeView([](ViewSettings& view) { view.lastStep.reset(); });
      settle();
      ASSERT_NO_FATAL_FAILURE(checkExport());
    }
    const std::string name = stem() + (sample > 0 ? "_" + std::to_string(sample) : "") + ".npy";
    ASSERT_TRUE(fs::exists(outputs / name)) << notice();
    EXPECT_THAT(valuesIn(outputs / name), testing::Pointwise(same(), valuesIn(results_ / "export.npy")));
    EXPECT_EQ(valuesIn(fs::path(outputs.string() + "-labels") / name), valuesIn(results_ / "export-labels.npy"));
  }

  void play() {
    constexpr int rounds = 5, actionsInRound = 6;
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      for (int i = 0; i < actionsInRound; ++i) act();
      while (!document().outline().error.empty()) addRandomStep();
      document().showLayer(Side::after, "");
      settle();
      SCOPED_TRACE("DIPTYCH_TEST_SEED=" + std::to_string(seed_) + ":" + story_ + "\n" +
                   join(toWords(document().recipe()), " "));
      ASSERT_NO_FATAL_FAILURE(checkExport());
      if (round % 2 == 0) checkAsShown();
      checkBatch();
    }
  }

 private:
  int seed_ = qEnvironmentVariableIntValue("DIPTYCH_TEST_SEED");
  std::mt19937 random_{static_cast<unsigned>(seed_)};
  std::string extension_, labelSet_, story_;
  std::vector<std::string> steps_;
  fs::path results_;
  std::size_t undoFloor_ = 0;
  int checks_ = 0;
};

TEST_F(Agreement, HoldsForPictures) {
  start(".png", {"hue angle=-40..40", "blur sigma=0.5..2", "resize size=30,30", "noise", "normalize"});
  play();
}

TEST_F(Agreement, HoldsForTerrain) {
  start(".asc", {"slope", "hillshade azimuth=0..360", "blur sigma=5..20", "normalize"});
  play();
}

}  // namespace
}  // namespace diptych::test
