#include <QMenu>

#include "ui/model/workbench.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"

namespace diptych {

void addEditMenu(const WindowParts& parts) {
  Commands& commands = parts.commands;
  Document& document = parts.workbench.document;
  QMenu* menu = commands.addMenu("&Edit");
  commands.add(menu,
               {"undo", "&Undo", {"Ctrl+Z"}, [&] { document.undo(); }, [&] { return !document.work().past.empty(); }});
  commands
      .add(menu, {"redo",
                  "&Redo",
                  {"Ctrl+Shift+Z"},
                  [&] { document.redo(); },
                  [&] { return !document.work().future.empty(); }})
      ->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
  menu->addSeparator();
  commands.add(menu, {"add", "&Add step…", {"Ctrl+K"}});
  commands.add(menu, {"clear-steps",
                      "Remove all steps",
                      {},
                      [&] { document.edit([](Edits& edits) { edits.recipe.steps.clear(); }); },
                      [&] { return !document.recipe().steps.empty(); }});
}

}  // namespace diptych
