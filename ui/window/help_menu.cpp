#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QPushButton>

#include "ui/controls/widgets.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"

namespace diptych {
namespace {

struct Section {
  QString title;
  std::vector<std::pair<QString, QString>> entries;  ///< What it does, and how.
};

/// What no menu shows.
std::vector<Section> directControls() {
  return {{"In a view",
           {{"See the original", "Hold O"},
            {"Pan", "Drag, arrows"},
            {"Zoom", "Wheel"},
            {"Contrast", "Right-drag"},
            {"Move the wipe", "Shift+arrows"},
            {"Put a tool down", "Esc"}}},
          {"Without a mouse",
           {{"Point, press, let go", "Enter"}, {"Move the pointer", "Arrows"}, {"Finely, far", "Ctrl, Shift+arrows"}}},
          {"In a volume",
           {{"Move the crosshair", "Drag"},
            {"Next slice", "Wheel, comma, full stop"},
            {"Pan", "Shift+drag"},
            {"Zoom", "Ctrl+wheel"}}},
          {"On a step",
           {{"Result up to here", "Click, Space"},
            {"Reorder", "Drag, Alt+arrows"},
            {"Remove", "Del"},
            {"Nudge a slider", "Arrows, Shift+arrows"},
            {"Fold, unfold", "Left, Right"},
            {"Other end of a range", "Space"}}}};
}

void showShortcuts(QMainWindow* window) {
  std::vector<Section> sections;
  for (const QAction* menu : window->menuBar()->actions()) {
    Section& section = sections.emplace_back(menu->iconText());
    for (const QAction* action : menu->menu()->actions()) {
      const QString keys = action->shortcut().toString(QKeySequence::NativeText);
      if (!keys.isEmpty()) section.entries.emplace_back(action->iconText(), keys);
    }
  }
  std::ranges::copy(directControls(), std::back_inserter(sections));

  constexpr int linesInColumn = 23;
  QHBoxLayout* columns = makeRow(nullptr, 36);
  QFormLayout* column = nullptr;
  for (const auto& [title, entries] : sections) {
    if (column == nullptr || column->rowCount() + std::ssize(entries) >= linesInColumn) {
      columns->addLayout(column = new QFormLayout);
      column->setVerticalSpacing(4);
      column->setHorizontalSpacing(16);
    }
    QLabel* heading = makeLabel(title, "heading");
    heading->setContentsMargins(0, column->rowCount() > 0 ? 10 : 0, 0, 0);
    column->addRow(heading);
    for (const auto& [what, how] : entries) column->addRow(makeLabel(what), makeLabel(how, "muted"));
  }
  auto* sheet = new FormDialog(window, "Keys and mouse", "Close");
  sheet->buttons()->button(QDialogButtonBox::Cancel)->hide();
  sheet->form()->addRow(columns);
  sheet->layout()->setSizeConstraint(QLayout::SetFixedSize);
  sheet->open();
}

}  // namespace

void addHelpMenu(const WindowParts& parts) {
  parts.commands.add(
      parts.commands.addMenu("&Help"),
      {"shortcuts", "&Keys and mouse", {"F1"}, [parts] { showShortcuts(parts.window); }, Commands::always});
}

}  // namespace diptych
