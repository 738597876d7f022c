#pragma once

#include <gmock/gmock.h>

#include <QImage>
#include <QTest>
#include <functional>

#include "tests/support/files.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/views/slice_view.h"
#include "ui/window/main_window.h"

namespace diptych::test {

/// Drives the real window as a user would. Mouse and keys enter through the window system's queue, so that a covered
/// or disabled widget gets nothing. Whatever cannot be found or never happens throws, and so fails the test.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;
  /// Drops the window without closing it, and starts another.
  void restart();

  static void waitUntil(const std::string& what, const std::function<bool()>& condition);
  void settle();

  /// The visible widget with this object name, accessible name or text, in any window or else within `parent`.
  template <class Widget = QWidget>
  static Widget* find(const QString& name, QWidget* parent = nullptr) {
    return static_cast<Widget*>(
        findWidget(name, parent, [](QWidget* w) { return dynamic_cast<Widget*>(w) != nullptr; }));
  }
  static void hover(QWidget* widget, QPointF point);
  static void click(QWidget* widget, std::optional<QPointF> point = {});
  static void drag(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton);
  static void scroll(QWidget* widget, QPointF point, int notches, Qt::KeyboardModifiers modifiers = {});
  /// To the window that has the keyboard.
  static void press(const QKeySequence& keys);
  static void typeText(const QString& text);
  /// Replaces a field's text, and presses Enter unless told not to.
  static void fill(QWidget* field, const QString& text, bool enter = true);
  static void choose(QWidget* comboBox, const QString& item);
  /// Clicks an entry of the menu that is open.
  static void pick(const QString& entry);
  void pickFromMenu(const QString& menu, const QString& entry);
  /// Answers the file dialog that is open.
  void chooseFile(const std::filesystem::path& path);

  /// On the middle of a widget; by default beside the views, where it opens without a question.
  void drop(const std::filesystem::path& path, const QWidget* target = nullptr);
  /// Drops it on the view, and gives it this name.
  void addLayer(const std::string& name, const std::filesystem::path& path);
  /// Opens as the command line does, with these steps and no others.
  void open(const std::string& name, const std::vector<std::string>& steps = {}, const std::string& labels = {});
  /// With the keyboard; or, given what to apply it to, by a click on its tile.
  void addStep(const QString& title, const QString& source = {});
  /// Types a value into a step's field.
  void set(const QString& step, const QString& field, const QString& value);
  void exportTo(const std::filesystem::path& path);

  Document& document() { return workbench->document; }
  const Frame& frame() { return *workbench->previewer.frame(); }
  std::string valueOf(std::size_t step, const std::string& parameter);
  /// The text of the notice on show, if there is one.
  std::string notice();
  /// Of the labels that are in sight.
  static std::vector<std::string> textsIn(const QWidget* parent);
  /// What the status bar says of the values at a point.
  std::string valuesAt(QWidget* view, QPointF point);
  /// Where a view shows a place of the world on one side.
  static QPointF pointOf(const SliceView* view, Vec3 world, Side side = Side::after);
  /// A widget as it is on the screen, in the screen's pixels.
  static QImage pixelsOf(QWidget* widget);
  static QColor colourAt(QWidget* widget, QPointF point);

  TemporaryFolder folder;
  std::unique_ptr<Workbench> workbench;
  std::unique_ptr<MainWindow> window;

 private:
  static QWidget* findWidget(const QString& name, QWidget* parent, const std::function<bool(QWidget*)>& fits);
};

struct ProgramResult {
  int status = 0;
  std::string errors;
};

/// Runs the real `diptych`.
ProgramResult runDiptych(const std::vector<std::string>& words);

/// All values of a file, with nodata as NaN.
std::vector<float> valuesIn(const std::filesystem::path& path);

/// Writes an ESRI ASCII grid of 10 m cells whose lower left corner is at (500000, 5100000).
void writeGrid(const std::filesystem::path& path, int columns, int rows, const std::function<double(int, int)>& height);

/// A height for it, at 45 degrees.
inline double risesEastward(int column, int /*row*/) { return 10.0 * column; }

}  // namespace diptych::test
