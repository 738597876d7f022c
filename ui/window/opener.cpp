#include "ui/window/opener.h"

#include <QDialogButtonBox>
#include <QFile>
#include <QPushButton>
#include <QWidget>

#include "core/data/text.h"
#include "core/io/samples/samples.h"
#include "core/steps/json.h"
#include "core/workspace/workspace_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/open_questions.h"
#include "ui/dialogs/traces_dialog.h"
#include "ui/model/folder.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/window/opening_order.h"
#include "ui/window/starting_work.h"

namespace diptych {
namespace {

bool isRecipeName(const QString& name) { return name.endsWith(".json", Qt::CaseInsensitive); }

/// Opens those of a workspace's layers that can be opened, and says what is wrong with the others.
std::vector<Message> openWhatLayersRemain(Work& work) {
  std::vector<Message> failures;
  for (auto& [name, file] : work.workspace.inputs.layers) {
    file.options.memoryBytes = work.workspace.inputs.options.memoryBytes;
    try {
      Dataset layer = openDataset(file.name, file.options);
      work.inputs.layers[name] = std::move(layer);
    } catch (const Error& error) {
      failures.push_back({.file = error.message().file, .cause = error.message().cause, .context = "layer " + name});
    }
  }
  return failures;
}

bool needsAligning(const Inputs& inputs, const Sampling& sampling) {
  return inputs.labels && !sampling.alignsLabels && !outline(inputs, {}).error.empty() &&
         outline(inputs, {.sampling = {.alignsLabels = true}}).error.empty();
}

void offerToAlign(Workbench& workbench, const Dataset& image, const std::function<void()>& then) {
  const auto align = [&workbench, source = std::weak_ptr(image.source), then] {
    if (workbench.document.inputs().image.source != source.lock()) return;
    workbench.document.edit([](Edits& edits) { edits.recipe.sampling.alignsLabels = true; });
    then();
  };
  Q_EMIT workbench.notices.posted(
      {Notice::Level::error, "The labels lie on another grid than the image.", "Take their nearest cells", align});
}

/// False if the tab has gone, or holds unsaved work that the new one does not take over.
bool takePlace(Document& document, const Work& work, const OpenRequest& request) {
  const std::vector<Work>& works = document.works();
  const auto old =
      std::ranges::find(works, request.replaces.lock(), [](const Work& one) { return one.inputs.image.source; });
  if (old == works.end()) return false;
  const Edits &edits = work.workspace.edits, &oldEdits = old->workspace.edits;
  const bool goesOn = edits.recipe.steps == oldEdits.recipe.steps && edits.marks == oldEdits.marks && request.steps;
  if (old->isModified() && !goesOn) return false;
  document.select(old - works.begin());
  document.replaceInputs([&](Work& replaced) {
    const std::filesystem::path file = goesOn ? replaced.file : "";
    replaced = work;
    replaced.file = file;
    replaced.hasUnsavedInputs = !file.empty();
  });
  return true;
}

/// The request's name is what Open recent will list.
void present(Workbench& workbench, const Work& work, const OpenRequest& request) {
  if (!isSampleName(request.names.image)) rememberFile(toQt(request.names.image));
  // Two tabs on one workspace would save over each other.
  const std::vector<Work>& works = workbench.document.works();
  const auto same = std::ranges::find_if(works, [&](const Work& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(other.file, work.file, ignored);
  });
  if (same != works.end() && work.recoveredFrom.empty()) return workbench.document.select(same - works.begin());
  if (!takePlace(workbench.document, work, request)) workbench.document.open(work);
  if (needsAligning(work.inputs, work.workspace.edits.recipe.sampling))
    offerToAlign(workbench, work.inputs.image, [] {});
}

}  // namespace

Opener::Opener(Workbench& workbench, QWidget* window)
    : workbench_(workbench), window_(window), order_(new OpeningOrder(workbench.jobs, window)) {}

bool Opener::isData(const QString& name) { return !isRecipeName(name) && !isWorkspaceName(name.toStdString()); }

void Opener::open(const QString& name) {
  if (!isRecipeName(name)) return open({.names = {.image = name.toStdString()}});
  openRecipe(name);
}

void Opener::openRecipe(const QString& path) {
  order_->load("Opening " + shortName(path.toStdString()), [=, this](const Job&) -> Reply {
    return [this, recipe = loadRecipe(toPath(path))] { adoptRecipe([&] { return recipe; }); };
  });
}

void Opener::adoptRecipe(const std::function<Recipe()>& read) {
  if (!workbench_.document.isOpen()) return workbench_.notices.fail("A recipe needs data to work on. Open that first.");
  try {
    const Work& work = workbench_.document.work();
    Recipe recipe = read();
    // In a folder each file has its own draws, as in a batch.
    if (work.folder && work.workspace.edits.recipe.key == work.folder->listing->items[work.placeInFolder].name)
      recipe.key = work.workspace.edits.recipe.key;
    workbench_.document.edit([&](Edits& edits) { edits.recipe = recipe; });
  } catch (const Error& error) {
    workbench_.notices.fail(sentence(error));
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
    work.savedLayers = work.workspace.inputs.layers;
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
    const std::vector<Message> failures = openWhatLayersRemain(work);
    lookBeside(work, false);
    return [=, this] {
      present(workbench_, work, {.names = {.image = work.name()}});
      if (failures.empty()) return;
      workbench_.notices.warn(sentences(failures, About::layer) + "\nClick the layer to find its file.");
    };
  });
}

void Opener::openLabels(const QString& name) {
  Q_EMIT workbench_.notices.outdated();
  if (name.isEmpty()) return workbench_.document.setLabels(std::nullopt, "");
  const Work& work = workbench_.document.work();
  const auto load = [this, name, image = work.inputs.image, names = work.workspace.inputs,
                     sampling = work.workspace.edits.recipe.sampling](const Job&) -> Reply {
    const Inputs inputs{image, openInputs(names.image, name.toStdString(), names.options).labels};
    if (const Outline planned = outline(inputs, {.sampling = {.alignsLabels = true}}); !planned.error.empty())
      throw Error(planned.mistake, ErrorCode::usage);
    auto take = [this, name, inputs] {
      if (workbench_.document.inputs().image.source != inputs.image.source) return;
      workbench_.document.setLabels(inputs.labels, absoluteName(name.toStdString()));
      if (!inputs.labels->warnings.empty()) workbench_.notices.warn(sentences(inputs.labels->warnings.messages()));
    };
    if (!needsAligning(inputs, sampling)) return take;
    return [this, image, take] { offerToAlign(workbench_, image, take); };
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

namespace {

bool opens(const InputNames& names) {
  try {
    openDataset(names.image, names.options);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void Opener::load(const OpenRequest& request) {
  order_->load("Opening " + shortName(request.names.image), [=, this](const Job&) -> Reply {
    using detail::Whole;
    Warnings warnings;
    const detail::Listing files = filesOf(request.names.image, warnings);
    if (files.items.empty()) return readWhole(request, 0);
    const Whole whole = detail::wholeOf(files);
    // With steps, a folder means what it does to `diptych apply`.
    const bool guess = whole == Whole::likely || (whole == Whole::unlikely && request.steps);
    if (request.asWhole.value_or(guess)) {
      try {
        return readWhole(request, files.items.size());
      } catch (const Error& error) {
        if (request.asWhole || error.code() != ErrorCode::file) throw;
        warnings.add({error.message().file, error.message().cause, {"The files are shown one by one instead."}});
      }
    }
    const Work work = startWorkIn(files, request, warnings);
    return [=, this] {
      present(workbench_, work, request);
      if (!warnings.empty()) return workbench_.notices.warn(sentences(warnings.messages()));
      if (whole != Whole::unlikely || request.asWhole) return;
      offerOtherWay(request, work, true, "Are these pictures the slices of one volume?", "Stack them");
    };
  });
}

void Opener::offerOtherWay(OpenRequest request, const Work& work, bool asWhole, const QString& text,
                           const QString& verb) {
  request.asWhole = asWhole;
  request.replaces = work.inputs.image.source;
  Q_EMIT workbench_.notices.posted({Notice::Level::news, text, verb, [=, this] { load(request); }});
}

std::function<void()> Opener::readWhole(const OpenRequest& request, std::size_t files) {
  const auto retry = [this, request](const InputNames& names) {
    OpenRequest answered = request;
    answered.names = names;
    load(answered);
  };
  const InputNames& names = request.names;
  const auto series = names.options.series.empty() ? listSeries(names.image) : std::vector<SeriesChoice>();
  if (series.size() > 1) {
    OpenRequest apart = request;
    apart.asWhole = false;
    const std::function<void()> browse = [=, this] { load(apart); };
    return [=, this] { askWhichSeries(window_, names, series, retry, files > 1 ? browse : nullptr); };
  }
  try {
    return [=, this, work = startWork(request)] {
      present(workbench_, work, request);
      if (files > 1 && !request.asWhole && names.options.series.empty() && !request.steps)
        offerOtherWay(request, work, false, "The folder's files are opened as one.", "Show them one by one");
      offerToDescribe(request, work);
    };
  } catch (const Error& error) {
    InputNames evened = names;
    evened.options.resampleUneven = true;
    if (names.options.resampleUneven || error.code() != ErrorCode::file || opens(names) || !opens(evened)) throw;
    const QString text = sentence(Message{error.message().file, error.message().cause});
    return [=, this] {
      Q_EMIT workbench_.notices.posted(
          {Notice::Level::error, text, "Interpolate across the gaps", [=] { retry(evened); }});
    };
  }
}

void Opener::offerToDescribe(OpenRequest request, const Work& work) {
  const OpenOptions& options = request.names.options;
  if (!mayBeTraces(work.inputs.image) || !options.detectors.empty() || options.kind) return;
  request.replaces = work.inputs.image.source;
  const auto open = [this, request](const InputNames& names) {
    OpenRequest answered = request;
    answered.names = names;
    load(answered);
  };
  Q_EMIT workbench_.notices.posted(
      {Notice::Level::news, "Is this array photoacoustic traces?", "Describe the scan…",
       [=, this] { askAboutTraces(window_, workbench_.jobs, request.names, true, open); }});
}

}  // namespace diptych
