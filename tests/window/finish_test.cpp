#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMenuBar>
#include <QToolBar>
#include <random>
#include <set>

#include "core/io/samples/samples.h"
#include "core/steps/step_type.h"
#include "tests/window/support/window_test.h"
#include "ui/controls/value_slider.h"
#include "ui/style/theme.h"

namespace diptych::test {
namespace {

using Finish = WindowTest;

TEST_F(Finish, EachSampleOpensFromTheStartPageWithNothingClippedOrNamelessAtAnyScale) {
  for (int row = 0; row < std::ssize(samples()); ++row) {
    auto* tiles = find<QListWidget>("Samples");
    click(tiles->viewport(), tiles->visualItemRect(tiles->item(row)).center());
    settle();
    ASSERT_EQ(document().work().name(), samples()[row].name);
    EXPECT_GT(frame().legends.after.histogram.deviation, 0);
    EXPECT_EQ(window->size(), QSize(1280, 720));
    EXPECT_LE(window->findChild<QToolBar*>()->sizeHint().width(), 1280);
    for (QWidget* widget : window->findChildren<QWidget*>()) {
      if (!widget->isVisible() || (widget->focusPolicy() & Qt::TabFocus) == 0) continue;
      const auto* button = qobject_cast<QAbstractButton*>(widget);
      const QString name = widget->accessibleName() + (button != nullptr ? button->text() : "");
      EXPECT_FALSE(name.isEmpty()) << widget->metaObject()->className();
      EXPECT_LE(widget->mapTo(window.get(), widget->rect().topRight()).x(), 1280) << name.toStdString();
    }
    press({"Ctrl+W"});
  }
}

TEST_F(Finish, NoTwoCommandsShareAKey) {
  std::multiset<QString> keys;
  for (const QAction* action : window->menuBar()->findChildren<QAction*>()) {
    for (const QKeySequence& key : action->shortcuts()) keys.insert(key.toString());
  }
  EXPECT_GT(keys.size(), 20);
  for (const QString& key : keys) EXPECT_EQ(keys.count(key), 1) << key.toStdString();
  press({"F1"});
  EXPECT_LE(find<QAbstractButton>("Close")->window()->height(), 680);
}

TEST_F(Finish, TheThemeAndTheLayoutAreRemembered) {
  open("sample:photo");
  pickFromMenu("View", "Theme");
  pick("Light");
  settle();
  EXPECT_GT(colourAt(find<SliceView>("axial"), {3, 100}).lightness(), 200);
  EXPECT_EQ(savedTheme(), Theme::light);
  window->resize(1100, 650);
  window->close();
  Workbench next;
  EXPECT_EQ(MainWindow(next).size(), QSize(1100, 650));
  setTheme(Theme::system);
}

/// Acts faster than the work can finish, so that jobs are superseded, cancelled and orphaned in every state.
TEST_F(Finish, RandomActionsLeaveAWorkingWindow) {
  std::mt19937 random(qEnvironmentVariableIntValue("DIPTYCH_TEST_SEED"));
  const auto below = [&](std::size_t count) { return random() % count; };
  const auto anyVisible = [&]<class Widget>(Widget*) -> Widget* {
    QList<Widget*> widgets = window->findChildren<Widget*>();
    widgets.removeIf([](Widget* widget) { return !widget->isVisible(); });
    return widgets.isEmpty() ? nullptr : widgets[below(widgets.size())];
  };
  const auto dragIn = [&](QWidget* widget) {
    const auto anywhere = [&] { return QPointF(below(widget->width()), below(widget->height())); };
    if (widget != nullptr) drag(widget, anywhere(), anywhere(), below(5) == 0 ? Qt::RightButton : Qt::LeftButton);
  };
  writeGrid(folder / "hills.asc", 200, 150, [](int column, int row) { return column * row % 97; });
  const QStringList names{toQt(folder / "hills.asc"), "sample:photo", "sample:head", "sample:photoacoustic"};
  const QStringList keys{"Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z",
                         "1",      "2",      "3",
                         "4",      "D",      "G",
                         "M",      "R",      "L",
                         "T",      "E",      "P",
                         "+",      "F",      "Ctrl+Tab",
                         "Return", "Return", "Shift+Right",
                         "Down"};
  int exports = 0;
  const std::vector<std::function<void()>> actions{
      [&] { window->opener().open(names[below(names.size())]); },
      [&] {
        const Description result = document().outline().output;
        const StepType& type = stepTypes()[below(stepTypes().size())];
        if (!document().isOpen() || (!whyUnsuitable(type, result).empty() && below(8) > 0)) return;
        Step step{type.name};
        if (whyUnsuitable(type, result).empty()) step.values = tellingValues(type, result);
        document().edit([&](Edits& edits) { edits.recipe.steps.push_back(step); });
      },
      [&] { dragIn(anyVisible(static_cast<ValueSlider*>(nullptr))); },
      [&] { dragIn(anyVisible(static_cast<SliceView*>(nullptr))); },
      [&] { press(keys[below(keys.size())]); },
      [&] { workbench->jobs.setDevice(listDevices().devices[below(listDevices().devices.size())].device); },
      [&] {
        press({"Ctrl+E"});
        if (QApplication::activeModalWidget() == nullptr) return;
        find<QLineEdit>("File")->setText(toQt(folder / (std::to_string(++exports) + ".npy")));
        press({"Return"});
      },
      [&] {
        if (!workbench->jobs.tasks().empty()) workbench->jobs.cancel(workbench->jobs.tasks().begin()->first);
      },
      [&] { document().closeCurrent(); },
      [&] {
        const std::string name = names[below(names.size() - 1)].toStdString();
        if (document().layerFiles().contains("other") && below(2) == 0) return document().removeLayer("other");
        document().setLayer("other", {name}, openDataset(name));
      },
      [&] {
        const std::vector<LayerOutline> layers = document().showableLayers();
        document().showLayer(bothSides[below(2)], layers[below(layers.size())].name);
      }};
  std::discrete_distribution<int> choice{2, 9, 5, 4, 8, 1, 1, 2, 1, 3, 3};
  for (int i = 0; i < 150; ++i) {
    actions[document().isOpen() ? choice(random) : 0]();
    waitUntil("a file to open", [&] { return document().isOpen() || workbench->jobs.tasks().empty(); });
    QTest::qWait(1);
    if (QWidget* popup = QApplication::activePopupWidget()) popup->close();
  }
  while (!workbench->jobs.tasks().empty()) {
    workbench->jobs.cancel(workbench->jobs.tasks().begin()->first);
    QTest::qWait(1);
  }

  writeGrid(folder / "plane.asc", 60, 40, risesEastward);
  open(folder / "plane.asc", {"slope"});
  auto* view = find<SliceView>("axial");  // A drag at its edge may have moved the splitter.
  EXPECT_THAT(valuesAt(view, view->rect().center()), testing::HasSubstr("after 45°"));
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    EXPECT_NO_THROW(valuesIn(file.path())) << file << " is not a complete file";
  }
}

}  // namespace
}  // namespace diptych::test
