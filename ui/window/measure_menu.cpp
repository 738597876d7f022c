#include <QMenu>

#include "ui/model/workbench.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"

namespace diptych {

void addMeasureMenu(const WindowParts& parts) {
  Commands& commands = parts.commands;
  Pointer& pointer = parts.workbench.pointer;
  Document& document = parts.workbench.document;
  QMenu* menu = commands.addMenu("&Measure");
  const auto addTool = [&](const QString& name, const QString& text, const QKeySequence& key, Tool tool) {
    commands.add(menu, {name,
                        text,
                        key,
                        [&pointer, tool] { pointer.setTool(tool); },
                        {},
                        [&pointer, &document, tool] { return document.isOpen() && pointer.tool() == tool; }});
  };
  addTool("move", "&Move and select", {"V"}, Tool::move);
  addTool("line", "&Line profile", {"L"}, Tool::line);
  addTool("angle", "&Angle", {"A"}, Tool::angle);
  addTool("rectangle", "&Rectangle", {"T"}, Tool::rectangle);
  addTool("ellipse", "&Ellipse", {"E"}, Tool::ellipse);
  addTool("polygon", "&Polygon", {"P"}, Tool::polygon);
  menu->addSeparator();
  const auto hasLabels = [&document] { return document.inputs().labels || document.output().kind == Kind::labels; };
  QAction* objects = commands.add(menu, {"objects", "&Table of the labels", {}, {}, hasLabels});
  objects->setCheckable(true);
  objects->setIconText("Table");
  commands.add(menu, {"clear-marks",
                      "Delete all measurements",
                      {},
                      [&] { document.edit([](Edits& edits) { edits.marks.clear(); }); },
                      [&] { return !document.edits().marks.empty(); }});
  QObject::connect(&pointer, &Pointer::toolChanged, menu, [&commands] { commands.refresh(); });
  QObject::connect(&document, &Document::inputsChanged, menu, [&pointer] { pointer.setTool(Tool::move); });
}

}  // namespace diptych
