#include "ui/window/commands.h"

#include <QFile>
#include <QGuiApplication>
#include <QMainWindow>
#include <QMenuBar>

#include "ui/controls/typed_field.h"
#include "ui/model/document.h"
#include "ui/style/icons.h"

namespace diptych {

Commands::Commands(QMainWindow* window, Document& document) : window_(window), document_(document) {
  QObject::connect(&document, &Document::changed, window, [this] { refresh(); });
}

QMenu* Commands::addMenu(const QString& title) { return window_->menuBar()->addMenu(title); }

QAction* Commands::add(QMenu* menu, Command command) {
  QAction* action = actions_[command.name] = menu->addAction(command.text, command.shortcut);
  action->setObjectName(command.name);
  action->setCheckable(static_cast<bool>(command.checked));
  action->setIconVisibleInMenu(false);
  if (QFile::exists(":/icons/" + command.name + ".svg")) action->setIcon(icon(command.name));
  action->setIconText(action->iconText().remove("…"));
  const QString keys = command.shortcut.toString(QKeySequence::NativeText);
  action->setToolTip(action->iconText() + (keys.isEmpty() ? "" : "  (" + keys + ")"));
  QObject::connect(action, &QAction::triggered, window_, [this, action, run = command.run] {
    enterPending(window_);
    // A key in the middle of a drag could take away what is being dragged.
    const bool isMidDrag = document_.isDragging() && QGuiApplication::mouseButtons() != Qt::NoButton;
    if (run && !isMidDrag && action->isEnabled()) run();
    refresh();
  });
  commands_.push_back(std::move(command));
  return action;
}

void Commands::refresh() {
  for (const Command& command : commands_) {
    QAction* action = actions_[command.name];
    action->setEnabled(command.enabled ? command.enabled() : document_.isOpen());
    if (command.checked) action->setChecked(command.checked());
  }
}

}  // namespace diptych
