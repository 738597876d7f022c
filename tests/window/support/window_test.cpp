#include "tests/window/support/window_test.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QPointer>
#include <QProcess>
#include <QScrollArea>
#include <QSettings>
#include <QWindow>
#include <sstream>

#include "core/steps/words.h"
#include "tests/support/values.h"

namespace diptych::test {
namespace {

constexpr int patienceMilliseconds = 90'000;

QWindow* windowOf(QWidget* widget) { return widget->window()->windowHandle(); }

QPoint inWindow(QWidget* widget, QPointF point) { return widget->mapTo(widget->window(), point).toPoint(); }

bool goesBy(const QWidget* widget, const QString& name) {
  const auto* button = qobject_cast<const QAbstractButton*>(widget);
  return widget->objectName() == name || widget->accessibleName() == name ||
         (button != nullptr && button->text().remove('&') == name);
}

/// Scrolls to a widget, once pending layouts have given it its place. False if it has gone by then, as a step's
/// controls do when another file finishes loading.
bool reveal(const QPointer<QWidget>& widget) {
  QTest::qWait(1);
  for (QWidget* above = widget; above != nullptr; above = above->parentWidget()) {
    if (auto* area = qobject_cast<QScrollArea*>(above)) area->ensureWidgetVisible(widget, 0, 0);
  }
  return !widget.isNull();
}

/// With no window manager, nothing else passes the keyboard on when a dialog opens or closes.
QWindow* keyboardWindow() {
  if (QWidget* popup = QApplication::activePopupWidget()) return popup->windowHandle();
  QWidget* front = QApplication::activeModalWidget();
  for (QWidget* top : QApplication::topLevelWidgets()) {
    if (front == nullptr && top->isVisible() && qobject_cast<QMainWindow*>(top) != nullptr) front = top;
  }
  if (front == nullptr) throw std::runtime_error("no window is open");
  const auto isActive = [front] {
    if (!front->isActiveWindow()) front->activateWindow();
    return front->isActiveWindow();
  };
  if (!QTest::qWaitFor(isActive, patienceMilliseconds)) throw std::runtime_error("the window never got the keyboard");
  return front->windowHandle();
}

QAction* entryOf(const QWidget* menu, const QString& text) {
  for (QAction* action : menu->actions()) {
    if (action->text().remove('&') == text) return action;
  }
  throw std::runtime_error("no menu entry " + text.toStdString());
}

}  // namespace

void WindowTest::SetUp() {
  QSettings().clear();
  restart();
}

void WindowTest::TearDown() {
  // DIPTYCH_TEST_PICTURES names a folder for a picture of how each test ended.
  if (const QString pictures = qEnvironmentVariable("DIPTYCH_TEST_PICTURES"); !pictures.isEmpty()) {
    window->grab().save(pictures + "/" + testing::UnitTest::GetInstance()->current_test_info()->name() + ".png");
  }
  window.reset();
}

void WindowTest::restart() {
  window.reset();
  workbench = std::make_unique<Workbench>();
  window = std::make_unique<MainWindow>(*workbench);
  workbench->jobs.findDevices("cpu");
  window->resize(1280, 720);
  window->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window.get(), patienceMilliseconds));
  keyboardWindow();
}

void WindowTest::waitUntil(const std::string& what, const std::function<bool()>& condition) {
  if (!QTest::qWaitFor(condition, patienceMilliseconds)) throw std::runtime_error("waited in vain for " + what);
}

void WindowTest::settle() {
  // Twice running, because a final frame can change the layout and so call for another.
  waitUntil("the work to end",
            [this, was = false]() mutable { return std::exchange(was, workbench->isSettled()) && was; });
}

QWidget* WindowTest::findWidget(const QString& name, QWidget* parent, const std::function<bool(QWidget*)>& fits) {
  QWidget* found = nullptr;
  waitUntil(name.toStdString() + " to appear", [&] {
    QWidget* within = parent != nullptr ? parent : QApplication::activeModalWidget();
    for (QWidget* widget : within != nullptr ? within->findChildren<QWidget*>() : QApplication::allWidgets()) {
      if (widget->isVisible() && fits(widget) && goesBy(widget, name)) found = widget;
    }
    return found != nullptr;
  });
  return found;
}

void WindowTest::hover(QWidget* widget, QPointF point) { QTest::mouseMove(windowOf(widget), inWindow(widget, point)); }

void WindowTest::click(QWidget* widget, std::optional<QPointF> point) {
  if (!reveal(widget)) throw std::runtime_error("the widget to click has gone");
  if (QApplication::activePopupWidget() == nullptr) keyboardWindow();
  const QPoint place = inWindow(widget, point.value_or(widget->rect().center()));
  QTest::mouseMove(windowOf(widget), place);
  QTest::mouseClick(windowOf(widget), Qt::LeftButton, {}, place);
}

void WindowTest::drag(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button) {
  if (!reveal(widget)) return;
  QWindow* target = windowOf(widget);
  const QPoint start = inWindow(widget, from), end = inWindow(widget, to);
  QTest::mouseMove(target, start);
  QTest::mousePress(target, button, {}, start);
  constexpr int moves = 4;
  for (int i = 1; i <= moves; ++i) QTest::mouseMove(target, start + (end - start) * i / moves);
  QTest::mouseRelease(target, button, {}, end);
}

void WindowTest::scroll(QWidget* widget, QPointF point, int notches, Qt::KeyboardModifiers modifiers) {
  // Unlike its siblings, this one takes the screen's own pixels.
  QTest::wheelEvent(windowOf(widget), inWindow(widget, point) * widget->devicePixelRatio(), {0, 120 * notches}, {},
                    modifiers);
}

void WindowTest::press(const QKeySequence& keys) {
  QTest::keyClick(keyboardWindow(), keys[0].key(), keys[0].keyboardModifiers());
}

void WindowTest::typeText(const QString& text) {
  QWindow* target = keyboardWindow();
  for (const QChar letter : text) QTest::keyClick(target, letter.toLatin1());
}

void WindowTest::fill(QWidget* field, const QString& text, bool enter) {
  click(field);
  press({"Ctrl+A"});
  press({"Backspace"});
  typeText(text);
  if (enter) press({"Return"});
}

void WindowTest::choose(QWidget* comboBox, const QString& item) {
  const auto* box = qobject_cast<QComboBox*>(comboBox);
  const int row = box->findText(item, Qt::MatchStartsWith);
  if (row < 0) throw std::runtime_error("no choice " + item.toStdString());
  click(comboBox);
  waitUntil("the list to open", [] { return QApplication::activePopupWidget() != nullptr; });
  press({"Home"});
  for (int i = 0; i < row; ++i) press({"Down"});
  press({"Return"});
}

void WindowTest::pick(const QString& entry) {
  waitUntil("a menu to open", [] { return qobject_cast<QMenu*>(QApplication::activePopupWidget()) != nullptr; });
  auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  menu->setActiveAction(entryOf(menu, entry));
  if (QApplication::activePopupWidget() == menu) press({"Return"});
}

void WindowTest::pickFromMenu(const QString& menu, const QString& entry) {
  click(window->menuBar(), window->menuBar()->actionGeometry(entryOf(window->menuBar(), menu)).center());
  pick(entry);
}

void WindowTest::chooseFile(const std::filesystem::path& path) {
  QLineEdit* name = find<QLineEdit>("fileNameEdit");
  keyboardWindow();
  // Typed, the path would open a list of completions that takes the Enter key.
  name->setText(toQt(path));
  name->setFocus();
  press({"Return"});
  settle();
}

void WindowTest::drop(const std::filesystem::path& path, const QWidget* target) {
  QMimeData dropped;
  dropped.setUrls({QUrl::fromLocalFile(toQt(path))});
  if (target == nullptr) target = window->menuBar();
  const QPointF middle = target->mapTo(window.get(), target->rect().center());
  QDragEnterEvent enter(middle, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QDropEvent release(middle, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QApplication::sendEvent(window->windowHandle(), &enter);
  QApplication::sendEvent(window->windowHandle(), &release);
  settle();
}

void WindowTest::addLayer(const std::string& name, const std::filesystem::path& path) {
  drop(path, find<SliceView>("axial"));
  fill(find<QLineEdit>("Name"), toQt(name), false);
  click(find<QAbstractButton>("Add as layer"));
  settle();
}

void WindowTest::open(const std::string& name, const std::vector<std::string>& steps, const std::string& labels) {
  const std::size_t before = document().works().size();
  window->opener().open({.names = {.image = name, .labels = labels}, .steps = parseSteps(steps)});
  settle();
  if (document().works().size() == before) throw std::runtime_error(name + " did not open: " + notice());
}

void WindowTest::addStep(const QString& title, const QString& source) {
  click(find<QAbstractButton>("Add step"));
  find("Search steps");
  typeText(title);
  if (source.isEmpty()) {
    press({"Return"});
  } else {
    choose(find<QComboBox>("Apply to"), source);
    settle();
    const auto* tiles = find<QListWidget>("Steps to add");
    settle();
    click(tiles->viewport(), tiles->visualItemRect(tiles->currentItem()).center());
  }
  settle();
}

void WindowTest::set(const QString& step, const QString& field, const QString& value) {
  fill(find<QLineEdit>(field, find<QFrame>(step)), value);
  settle();
}

void WindowTest::exportTo(const std::filesystem::path& path) {
  press({"Ctrl+E"});
  fill(find<QLineEdit>("File"), toQt(path));
  settle();
}

std::string WindowTest::valueOf(std::size_t step, const std::string& parameter) {
  const auto& values = document().recipe().steps.at(step).values;
  return values.contains(parameter) ? values.at(parameter) : "";
}

std::string WindowTest::notice() {
  const auto* bar = window->findChild<QWidget*>("notice");
  return bar->isVisible() ? bar->findChild<QLabel*>()->text().toStdString() : "";
}

std::vector<std::string> WindowTest::textsIn(const QWidget* parent) {
  std::vector<std::string> texts;
  for (const QLabel* label : parent->findChildren<QLabel*>()) {
    if (label->isVisible()) texts.push_back(label->text().toStdString());
  }
  return texts;
}

std::string WindowTest::valuesAt(QWidget* view, QPointF point) {
  hover(view, point);
  settle();
  return window->findChild<QLabel*>("values")->text().simplified().toStdString();
}

QPointF WindowTest::pointOf(const SliceView* view, Vec3 world, Side side) {
  const SliceScene& scene = view->scene();
  return scene.toView(side == Side::before ? scene.halves.front() : scene.halves.back(), world);
}

QImage WindowTest::pixelsOf(QWidget* widget) {
  QTest::qWait(1);
  QWidget* top = widget->window();
  return top->grab({widget->mapTo(top, QPoint()), widget->size()}).toImage();
}

QColor WindowTest::colourAt(QWidget* widget, QPointF point) {
  return pixelsOf(widget).pixelColor((point * widget->devicePixelRatio()).toPoint());
}

ProgramResult runDiptych(const std::vector<std::string>& words) {
  QStringList arguments;
  for (const std::string& word : words) arguments << toQt(word);
  QProcess program;
  program.start(DIPTYCH_PROGRAM, arguments);
  if (!program.waitForFinished(patienceMilliseconds)) throw std::runtime_error("diptych did not finish");
  return {program.exitStatus() == QProcess::NormalExit ? program.exitCode() : -1,
          program.readAllStandardError().toStdString()};
}

std::vector<float> valuesIn(const std::filesystem::path& path) {
  const Dataset dataset = openDataset(path);
  return readValues(dataset, dataset.description.whole());
}

void writeGrid(const std::filesystem::path& path, int columns, int rows,
               const std::function<double(int, int)>& height) {
  std::ostringstream text;
  text << "ncols " << columns << "\nnrows " << rows
       << "\nxllcorner 500000\nyllcorner 5100000\ncellsize 10\nNODATA_value -9999\n";
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) text << height(column, row) << (column + 1 < columns ? ' ' : '\n');
  }
  writeFile(path, text.str());
}

}  // namespace diptych::test
