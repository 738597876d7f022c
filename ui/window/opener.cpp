#include "ui/window/opener.h"

#include <QDialogButtonBox>
#include <QFile>
#include <QPushButton>
#include <QWidget>

#include "core/data/text.h"
#include "core/io/samples/samples.h"
#include "core/steps/json.h"
#include "core/steps/presets.h"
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
  work.workspace.edits.marks = request.marks;
  if (!request.isUnsaved) work.saved = work.workspace.edits;
  return work;
}

void present(Workbench& workbench, const Work& work) {
  if (!isSampleName(work.name())) rememberFile(toQt(work.name()));
  // Two tabs on one workspace would save over each other.
  const std::vector<Work>& works = workbench.document.works();
  const auto same = std::ranges::find_if(works, [&](const Work& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(other.file, work.file, ignored);
  });
  if (same != works.end() && work.recoveredFrom.empty()) return workbench.document.select(same - works.begin());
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

void Opener::recover(const QString& copy, const QString& original) {
  openWorkspace(copy, {.file = toPath(original), .hasUnsavedInputs = true, .recoveredFrom = toPath(copy)});
}

void Opener::openWorkspace(const QString& path, const Work& begun) {
  workbench_.jobs.load("Opening " + shortName(path.toStdString()), window_, [=, this](const Job&) -> Reply {
    Work work = begun;
    work.workspace = loadWorkspace(toPath(path));
    work.saved = work.workspace.edits;
    return [=, this] { resume(path, work); };
  });
}

void Opener::resume(const QString& path, Work begun) {
  for (std::string InputNames::* const which : {&InputNames::image, &InputNames::labels}) {
    const std::string& name = begun.workspace.inputs.*which;
    if (name.empty() || inputExists(name)) continue;
    const auto retry = [=, this](const QString& found) {
      Work mended = begun;
      mended.workspace.inputs.*which = found.toStdString();
      mended.hasUnsavedInputs = true;
      resume(path, mended);
    };
    // A name with no extension is likely a folder of slices or tiles.
    const auto mode = shortName(name).contains('.') ? QFileDialog::ExistingFile : QFileDialog::Directory;
    FormDialog* question =
        ask(window_, "Missing input", shortName(path.toStdString()) + " needs " + toQt(name) + ", which is not there.",
            "Find it…");
    QObject::connect(question, &QDialog::accepted, window_,
                     [=, this] { askForFiles(window_, "Find " + shortName(name), mode, {}, retry); });
    if (which == &InputNames::labels) {
      QObject::connect(question->buttons()->addButton("Open without labels", QDialogButtonBox::ActionRole),
                       &QPushButton::clicked, window_, [=] {
                         question->reject();
                         retry({});
                       });
    }
    return;
  }

  InputNames& names = begun.workspace.inputs;
  names.options.memoryBytes = workbench_.jobs.memoryBytes();
  workbench_.jobs.load("Opening " + shortName(names.image), window_, [=, this](const Job&) -> Reply {
    Work work = begun;
    work.inputs = openInputs(names.image, names.labels, names.options);
    return [=, this] { present(workbench_, work); };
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
  if (isWorkspaceName(request.names.image))
    return openWorkspace(toQt(request.names.image), {.file = absoluteName(request.names.image)});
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
    const auto series = names.options.series.empty() ? listSeries(names.image) : std::vector<SeriesChoice>();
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
