#include "ui/window/opener.h"

#include <QFile>
#include <QWidget>

#include "core/data/text.h"
#include "core/io/samples/samples.h"
#include "core/recipe/json.h"
#include "core/recipe/presets.h"
#include "core/workspace/workspace_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/open_questions.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// Names are kept whole, so that they mean the same in a workspace or a command that is used from elsewhere.
std::string absoluteName(const std::string& name) {
  return name.empty() || isSampleName(name) ? name : std::filesystem::absolute(name).lexically_normal().string();
}

Work startWork(const OpenRequest& request) {
  Work work{.inputs = openInputs(request.names.image, request.names.labels, request.names.options)};
  work.workspace.inputs = {absoluteName(request.names.image), absoluteName(request.names.labels),
                           request.names.options};
  work.workspace.inputs.options.detectors = absoluteName(request.names.options.detectors);
  Recipe& recipe = work.workspace.edits.recipe = request.settings;
  recipe.steps = request.steps ? *request.steps : startingRecipe(work.inputs.image.description).steps;
  work.workspace.view.compare = request.compare.value_or(Compare::wipe);
  work.saved = work.workspace.edits;
  return work;
}

void present(Workbench& workbench, const Work& work) {
  if (!isSampleName(work.name())) rememberFile(toQt(work.name()));
  workbench.document.open(work);
  const std::vector<std::string> warnings = work.inputs.warnings();
  if (!warnings.empty()) workbench.notices.warn(sentence(join(warnings, "\n")));
}

}  // namespace

void Opener::open(const QString& name) {
  if (!name.endsWith(".json", Qt::CaseInsensitive)) return open({.names = {.image = name.toStdString()}});
  openRecipe(name);
}

void Opener::openRecipe(const QString& path) {
  workbench_.jobs.load("Opening " + shortName(path.toStdString()), window_, [=, this](const Job&) -> Reply {
    return [this, recipe = loadRecipe(toPath(path))] { adoptRecipe([&] { return recipe; }); };
  });
}

void Opener::adoptRecipe(const std::function<Recipe()>& read) {
  if (!workbench_.document.isOpen()) return workbench_.notices.fail("A recipe needs data to work on. Open that first.");
  try {
    workbench_.document.edit([&](Edits& edits) { edits.recipe = read(); });
  } catch (const Error& error) {
    workbench_.notices.fail(sentence(error.what()));
  }
}

void Opener::recover(const QString& path) { openWorkspace(path, true); }

void Opener::openWorkspace(const QString& path, bool recovered) {
  workbench_.jobs.load("Opening " + shortName(path.toStdString()), window_, [=, this](const Job&) -> Reply {
    return [=, this, workspace = loadWorkspace(toPath(path))] { resume(workspace, path, recovered); };
  });
}

void Opener::resume(Workspace workspace, const QString& path, bool recovered) {
  for (std::string InputNames::* const which : {&InputNames::image, &InputNames::labels}) {
    const std::string& name = workspace.inputs.*which;
    if (name.empty() || inputExists(name)) continue;
    const auto retry = [=, this](const QString& found) {
      Workspace mended = workspace;
      mended.inputs.*which = found.toStdString();
      resume(mended, path, recovered);
    };
    // A name with no extension is likely a folder of slices or tiles.
    const auto mode = shortName(name).contains('.') ? QFileDialog::ExistingFile : QFileDialog::Directory;
    const QString question = shortName(path.toStdString()) + " needs " + toQt(name) + ", which is not there.";
    QObject::connect(ask(window_, "Missing input", question, "Find it…"), &QDialog::accepted, window_,
                     [=, this] { askForFiles(window_, "Find " + shortName(name), mode, {}, retry); });
    return;
  }

  workspace.inputs.options.memoryBytes = workbench_.jobs.memoryBytes();
  workbench_.jobs.load("Opening " + shortName(workspace.inputs.image), window_, [=, this](const Job&) -> Reply {
    Work work{openInputs(workspace.inputs.image, workspace.inputs.labels, workspace.inputs.options), workspace};
    if (!recovered) {
      work.file = absoluteName(path.toStdString());
      work.saved = workspace.edits;
    }
    return [=, this] {
      present(workbench_, work);
      if (recovered) QFile::remove(path);
    };
  });
}

void Opener::openLabels(const QString& name) {
  Q_EMIT workbench_.notices.outdated();
  if (name.isEmpty()) return workbench_.document.setLabels(std::nullopt, "");
  const Work& work = workbench_.document.work();
  const auto load = [this, name, image = work.inputs.image, names = work.workspace.inputs](const Job&) -> Reply {
    const Inputs inputs{image, openInputs(names.image, name.toStdString(), names.options).labels};
    if (const std::string why = outline(inputs, {}).error; !why.empty()) throw usageError(why);
    return [this, name, inputs] {
      if (workbench_.document.inputs().image.source != inputs.image.source) return;
      workbench_.document.setLabels(inputs.labels, absoluteName(name.toStdString()));
      if (!inputs.labels->warnings.empty()) workbench_.notices.warn(sentence(join(inputs.labels->warnings, "\n")));
    };
  };
  workbench_.jobs.load("Opening " + shortName(name.toStdString()), window_, load);
}

void Opener::open(OpenRequest request) {
  Q_EMIT workbench_.notices.outdated();
  if (isWorkspaceName(request.names.image)) return openWorkspace(toQt(request.names.image), false);
  request.names.options.memoryBytes = workbench_.jobs.memoryBytes();
  load(request);
}

void Opener::load(const OpenRequest& request) {
  const auto retry = [this, request](const InputNames& names) {
    OpenRequest answered = request;
    answered.names = names;
    load(answered);
  };
  workbench_.jobs.load("Opening " + shortName(request.names.image), window_, [=, this](const Job&) -> Reply {
    const InputNames& names = request.names;
    const std::vector<std::string> series =
        names.options.series.empty() ? listSeries(names.image) : std::vector<std::string>();
    if (series.size() > 1) return [=, this] { askWhichSeries(window_, names, series, retry); };
    return [=, this, work = startWork(request)] {
      present(workbench_, work);
      // Nothing in such a file tells traces from a picture.
      if (!lowercase(names.image).ends_with(".npy") || !names.options.detectors.empty() || names.options.kind) return;
      Q_EMIT workbench_.notices.posted({Notice::Level::news, "Is this array photoacoustic traces?",
                                        "Give the detectors…", [=, this] { askHowToOpen(window_, names, retry); }});
    };
  });
}

}  // namespace diptych
