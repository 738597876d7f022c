#include <QClipboard>
#include <QGuiApplication>
#include <QMainWindow>
#include <QMenu>

#include "core/steps/json.h"
#include "ui/dialogs/contact_sheet.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"
#include "ui/window/opener.h"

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
  const auto hasSteps = [&] { return !document.recipe().steps.empty(); };
  commands.add(menu, {"add", "&Add step…", {"Ctrl+K"}});
  commands.add(menu, {"clear-steps",
                      "Remove all steps",
                      {},
                      [&] { document.edit([](Edits& edits) { edits.recipe.steps.clear(); }); },
                      hasSteps});
  const auto copy = [&document, &notices = parts.workbench.notices] {
    QGuiApplication::clipboard()->setText(toQt(toJson(document.recipe())));
    notices.tell("Copied the recipe.");
  };
  const auto paste = [parts] {
    parts.opener.adoptRecipe([] { return recipeFromJson(QGuiApplication::clipboard()->text().toStdString()); });
  };
  commands.add(menu, {"copy-recipe", "&Copy recipe", {"Ctrl+C"}, copy, hasSteps});
  commands.add(menu, {"paste-recipe", "&Paste recipe", {"Ctrl+V"}, paste});
  menu->addSeparator();
  const auto roll = [&] { document.edit([](Edits& edits) { ++edits.recipe.sample; }); };
  commands.add(menu, {"dice", "&Next random sample", {"R"}, roll, hasSteps});
  commands.add(menu, {"contact-sheet",
                      "Next &dozen samples…",
                      {"Shift+R"},
                      [parts] { showContactSheet(parts.workbench, parts.window); },
                      hasSteps});
  commands.add(menu, {"sampling", "&Sampling and seed…"});
}

}  // namespace diptych
