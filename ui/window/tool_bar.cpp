#include <QMainWindow>
#include <QToolBar>

#include "ui/model/workbench.h"
#include "ui/panels/device_picker.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"

namespace diptych {

void addTools(const WindowParts& parts) {
  QToolBar* bar = parts.window->addToolBar("Tools");
  bar->setObjectName("tools");
  bar->setMovable(false);
  bar->setIconSize({23, 18});  // Wider than an icon, to keep the text away from it.
  bar->toggleViewAction()->setVisible(false);
  const auto addGroup = [&](const QStringList& names, Qt::ToolButtonStyle style) {
    if (!bar->actions().isEmpty()) bar->addSeparator();
    for (const QString& name : names) {
      bar->addAction(parts.commands[name]);
      auto* button = qobject_cast<QToolButton*>(bar->widgetForAction(parts.commands[name]));
      button->setToolButtonStyle(style);
      button->setAccessibleName(button->text());
      button->setFocusPolicy(Qt::TabFocus);
    }
  };
  addGroup({"open", "export"}, Qt::ToolButtonTextBesideIcon);
  addGroup({"undo", "redo"}, Qt::ToolButtonIconOnly);
  addGroup({"result", "wipe", "side", "difference", "checkerboard"}, Qt::ToolButtonTextBesideIcon);
  // The device's name must fit beside them in a window of 1280 pixels.
  for (const char* rarer : {"difference", "checkerboard"})
    qobject_cast<QToolButton*>(bar->widgetForAction(parts.commands[rarer]))->setToolButtonStyle(Qt::ToolButtonIconOnly);
  addGroup({"3d"}, Qt::ToolButtonTextBesideIcon);
  addGroup({"fit", "actual-size"}, Qt::ToolButtonIconOnly);
  addGroup({"move", "line", "angle", "rectangle", "ellipse", "polygon"}, Qt::ToolButtonIconOnly);

  auto* space = new QWidget;
  space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(space);
  bar->addWidget(new DevicePicker(parts.workbench.jobs));
}

}  // namespace diptych
