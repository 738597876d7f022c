#include "ui/window/folder_menu.h"

#include <QMenu>
#include <QSettings>

#include "ui/folder/folder_browser.h"
#include "ui/model/folder.h"
#include "ui/model/workbench.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"

namespace diptych {

void addFolderMenu(const WindowParts& parts, FolderBrowser& browser) {
  const Document& document = parts.workbench.document;
  const auto count = [&document] { return document.work().folder ? document.work().folder->listing->items.size() : 0; };
  const auto hasOthers = [count] { return count() > 1; };
  Commands& commands = parts.commands;
  QMenu* menu = commands.addMenu("F&older");
  commands.add(menu,
               {"next-in-folder", "&Next in the folder", {Qt::Key_PageDown}, [&] { browser.step(1); }, hasOthers});
  commands.add(
      menu, {"previous-in-folder", "&Previous in the folder", {Qt::Key_PageUp}, [&] { browser.step(-1); }, hasOthers});
  commands.add(menu, {"first-in-folder", "&First", {"Ctrl+PgUp"}, [&] { browser.goTo(0); }, hasOthers});
  commands.add(
      menu, {"last-in-folder", "&Last", {"Ctrl+PgDown"}, [&browser, count] { browser.goTo(count() - 1); }, hasOthers});
  menu->addSeparator();
  const auto isShown = std::make_shared<bool>(QSettings().value("strip", true).toBool());
  commands.add(menu, {"strip",
                      "&Strip of thumbnails",
                      {"F9"},
                      [isShown] { QSettings().setValue("strip", *isShown = !*isShown); },
                      hasOthers,
                      [isShown] { return *isShown; }});
}

}  // namespace diptych
