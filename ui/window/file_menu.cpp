#include <QMainWindow>
#include <QMenu>

#include "core/io/samples/samples.h"
#include "core/steps/json.h"
#include "core/steps/validation.h"
#include "core/workspace/workspace_file.h"
#include "ui/dialogs/batch_dialog.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/figure_dialog.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/open_questions.h"
#include "ui/dialogs/traces_dialog.h"
#include "ui/layers/layer_opener.h"
#include "ui/model/recent_files.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/window/commands.h"
#include "ui/window/keeper.h"
#include "ui/window/menus.h"
#include "ui/window/opener.h"

namespace diptych {
namespace {

void addOpening(const WindowParts& parts, QMenu* menu) {
  const auto open = [&opener = parts.opener](const QString& name) { opener.open(name); };
  QWidget* window = parts.window;
  const auto openFiles = [=] {
    std::vector<FileFormat> formats = readableFormats();
    formats.push_back({"Shard of records", {".tar"}});
    formats.push_back({"Workspace", {workspaceExtension}});
    askForFiles(window, "Open", QFileDialog::ExistingFiles, filtersFor(formats), open);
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

void addInputs(const WindowParts& parts, QMenu* menu) {
  Document& document = parts.workbench.document;
  const auto openLabels = [parts] {
    askForFiles(parts.window, "Open labels", QFileDialog::ExistingFile, filtersFor(readableFormats()),
                [parts](const QString& name) { parts.opener.openLabels(name); });
  };
  const auto reopen = [parts, &document](bool asTraces) {
    Workspace old = document.work().workspace;
    std::erase_if(old.inputs.layers, [&](const auto& layer) { return document.work().lacks(layer.first); });
    const OpenWith open = [parts, old, asTraces, isUnsaved = document.work().isModified(),
                           source = std::weak_ptr(document.inputs().image.source),
                           wasScan = document.input().acquisition != nullptr](const InputNames& names) {
      OpenRequest request{.names = names, .settings = old.edits.recipe};
      if (asTraces) request.replaces = source;
      // Another pitch leaves the steps right, and a raster in place of a line does not.
      const auto isRaster = [](const OpenOptions& options) {
        return options.detectors.string().starts_with("raster:");
      };
      const bool isAlike =
          wasScan ? isRaster(names.options) == isRaster(old.inputs.options) : names.options.detectors.empty();
      if (names.options.kind == old.inputs.options.kind && isAlike) {
        request.steps = old.edits.recipe.steps;
        request.marks = old.edits.marks;
        request.isUnsaved = isUnsaved;
      }
      parts.opener.open(request);
    };
    asTraces
        ? askAboutTraces(parts.window, parts.workbench.jobs, old.inputs, isBareArray(document.inputs().image), open)
        : askHowToOpen(parts.window, old.inputs, open);
  };
  const auto addLayer = [parts](QFileDialog::FileMode mode) {
    askForFiles(parts.window, "Add layer", mode, mode == QFileDialog::Directory ? "" : filtersFor(readableFormats()),
                [parts](const QString& path) { parts.layerOpener.add(path); });
  };
  parts.commands.add(menu,
                     {"add-layer", "A&dd layer…", {"Ctrl+Shift+L"}, [=] { addLayer(QFileDialog::ExistingFiles); }});
  parts.commands.add(menu,
                     {"add-layer-folder", "Add layer from a folder…", {}, [=] { addLayer(QFileDialog::Directory); }});
  parts.commands.add(menu, {"open-labels", "Open &labels…", {"Ctrl+L"}, openLabels});
  parts.commands.add(menu, {"close-labels",
                            "Remove labels",
                            {},
                            [parts] { parts.opener.openLabels({}); },
                            [&document] { return !document.work().workspace.inputs.labels.empty(); }});
  parts.commands.add(menu, {"reopen", "Open a&gain as…", {}, [reopen] { reopen(false); }});
  parts.commands.add(
      menu, {"describe-scan",
             "Describe the scan…",
             {},
             [reopen] { reopen(true); },
             [&document] { return isBareArray(document.inputs().image) || document.input().kind == Kind::signals; }});
}

void addKeeping(const WindowParts& parts, QMenu* menu) {
  const auto openRecipe = [parts] {
    askForFiles(parts.window, "Open recipe", QFileDialog::ExistingFile, "Recipe (*.json)",
                [parts](const QString& path) { parts.opener.openRecipe(path); });
  };
  const auto saveRecipe = [parts] {
    const auto contents = [recipe = parts.workbench.document.recipe()] {
      validate(recipe);
      return toJson(recipe);
    };
    askWhereToSave(parts.window, "Save recipe", "recipe.json", "Recipe (*.json)",
                   [=](const QString& path) { saveFile(parts.workbench, path, contents); });
  };
  parts.commands.add(menu, {"save", "&Save workspace", {"Ctrl+S"}, [parts] { parts.keeper.save(); }});
  parts.commands.add(menu, {"save-as", "Save workspace &as…", {"Ctrl+Shift+S"}, [parts] { parts.keeper.saveAs(); }});
  parts.commands.add(menu, {"open-recipe", "Open recipe…", {}, openRecipe});
  parts.commands.add(menu, {"save-recipe", "Save recipe…", {}, saveRecipe});
}

void addTakingAway(const WindowParts& parts, QMenu* menu) {
  const Document& document = parts.workbench.document;
  const auto hasResult = [&document] { return document.isOpen() && document.mistake().empty(); };
  const auto add = [&](const QString& name, const QString& text, const QKeySequence& keys, std::function<void()> run) {
    parts.commands.add(menu, {name, text, keys, std::move(run), hasResult});
  };
  add("export", "&Export…", {"Ctrl+E"}, [parts] { (new ExportDialog(parts.workbench, parts.window))->open(); });
  // A batch runs all the steps, also those after the one that is looked at.
  parts.commands.add(menu, {"batch",
                            "&Batch…",
                            {"Ctrl+B"},
                            [parts] { showBatchDialog(parts.workbench, parts.window); },
                            [&document] { return document.isOpen() && document.outline().error.empty(); }});
  add("copy-command", "Copy as command", {"Ctrl+Alt+C"},
      [parts] { ExportDialog(parts.workbench, parts.window).copyCommand(); });
  add("figure", "Save or copy a f&igure…", {"Ctrl+P"}, [parts] { showFigureDialog(parts.workbench, parts.views); });
}

}  // namespace

void addFileMenu(const WindowParts& parts) {
  Commands& commands = parts.commands;
  QMenu* menu = commands.addMenu("&File");
  for (const auto addGroup : {addOpening, addInputs, addKeeping, addTakingAway}) {
    addGroup(parts, menu);
    menu->addSeparator();
  }
  commands.add(menu, {"close", "&Close", {"Ctrl+W"}, [parts] { parts.keeper.closeCurrent(); }});
  commands.add(menu, {"quit", "&Quit", {"Ctrl+Q"}, [parts] { parts.window->close(); }, Commands::always});
}

}  // namespace diptych
