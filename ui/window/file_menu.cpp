#include <QMainWindow>
#include <QMenu>

#include "core/io/samples/samples.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"
#include "ui/window/opener.h"

namespace diptych {
namespace {

void addOpening(const WindowParts& parts, QMenu* menu) {
  const auto open = [&opener = parts.opener](const QString& name) { opener.open(name); };
  QWidget* window = parts.window;
  const auto openFiles = [=] {
    askForFiles(window, "Open", QFileDialog::ExistingFiles, filtersFor(readableFormats()), open);
  };
  const auto openFolder = [=] { askForFiles(window, "Open folder", QFileDialog::Directory, {}, open); };
  parts.commands.add(menu, {"open", "&Open…", QKeySequence::Open, openFiles, Commands::always});
  parts.commands.add(menu, {"open-folder", "Open &folder…", {"Ctrl+Shift+O"}, openFolder, Commands::always});

  QMenu* recent = menu->addMenu("Open &recent");
  QObject::connect(menu, &QMenu::aboutToShow, recent, [=] {
    recent->clear();
    for (const QString& path : recentFiles()) recent->addAction(QString(path).replace('&', "&&"), [=] { open(path); });
    recent->setEnabled(!recent->isEmpty());
  });
  QMenu* sampleMenu = menu->addMenu("Open sa&mple");
  for (const Sample& sample : samples()) sampleMenu->addAction(toQt(sample.title), [=] { open(toQt(sample.name)); });
}

}  // namespace

void addFileMenu(const WindowParts& parts) {
  Commands& commands = parts.commands;
  Document& document = parts.workbench.document;
  QMenu* menu = commands.addMenu("&File");
  addOpening(parts, menu);
  menu->addSeparator();
  const auto hasResult = [&document] { return document.isOpen() && document.mistake().empty(); };
  commands.add(menu, {"export",
                      "&Export…",
                      {"Ctrl+E"},
                      [parts] { (new ExportDialog(parts.workbench, parts.window))->open(); },
                      hasResult});
  menu->addSeparator();
  commands.add(menu, {"close", "&Close", {"Ctrl+W"}, [&document] { document.closeCurrent(); }});
  commands.add(menu, {"quit", "&Quit", {"Ctrl+Q"}, [parts] { parts.window->close(); }, Commands::always});
}

}  // namespace diptych
