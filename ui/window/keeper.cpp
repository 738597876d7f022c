#include "ui/window/keeper.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <algorithm>

#include "core/workspace/workspace_file.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/recent_files.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

void writeWorkspace(Workbench& workbench, const QString& path, const Keeper::Then& then) {
  Document& document = workbench.document;
  const auto contents = [path, workspace = document.work().workspace] {
    return toJson(workspace, std::filesystem::absolute(toPath(path)).parent_path());
  };
  saveFile(workbench, path, contents,
           [=, &document, input = document.inputs().image, saved = document.work().workspace] {
             if (const auto index = document.indexOf(input)) document.markSaved(*index, toPath(path), saved);
             rememberFile(path);
             if (then) then();
           });
}

/// Gives a function that brings the current work back to the front, which a file that finishes loading may have
/// taken. It returns false if the work has been closed.
std::function<bool()> wayBack(Document& document) {
  return [&document, input = document.inputs().image] {
    const std::optional<std::size_t> index = document.indexOf(input);
    if (index && index != document.currentIndex()) document.select(*index);
    return index.has_value();
  };
}

const Task* firstWriter(const Jobs& jobs) {
  const auto found = std::ranges::find_if(jobs.tasks(), [](const auto& task) { return task.second.writes; });
  return found == jobs.tasks().end() ? nullptr : &found->second;
}

QString questionAbout(const Work& work) {
  const QString name = shortName(work.name());
  if (!work.file.empty()) return "Save the changes to the workspace " + name + "?";
  return "Keep your steps and regions in a workspace? " + name + " itself stays as it is.";
}

FormDialog* askToSave(QWidget* window, const QString& question, const QString& save, const QString& discard,
                      const Keeper::Then& discarded) {
  FormDialog* dialog = ask(window, "Unsaved work", question, save);
  QObject::connect(dialog->buttons()->addButton(discard, QDialogButtonBox::DestructiveRole), &QPushButton::clicked,
                   window, [=] {
                     dialog->reject();
                     discarded();
                   });
  return dialog;
}

QString verbFor(const Work& work) { return work.file.empty() ? "Save workspace…" : "Save"; }

}  // namespace

void Keeper::save(const Then& then) {
  const std::filesystem::path& file = workbench_.document.work().file;
  file.empty() ? saveAs(then) : writeWorkspace(workbench_, toQt(file), then);
}

void Keeper::saveAs(const Then& then) {
  const Work& work = workbench_.document.work();
  const QString suggestion = work.file.empty() ? bareName(work.name()) + workspaceExtension : toQt(work.file);
  askWhereToSave(window_, "Save workspace", suggestion, QString("Workspace (*%1)").arg(workspaceExtension),
                 [this, then, bringBack = wayBack(workbench_.document)](const QString& path) {
                   if (bringBack()) writeWorkspace(workbench_, path, then);
                 });
}

void Keeper::closeCurrent(const Then& then) {
  Document& document = workbench_.document;
  const auto bringBack = wayBack(document);
  const auto close = [&document, bringBack, then] {
    if (bringBack()) document.closeCurrent();
    if (then) then();
  };
  if (!document.work().isModified()) return close();

  FormDialog* question = askToSave(window_, questionAbout(document.work()), verbFor(document.work()), "Discard", close);
  QObject::connect(question, &QDialog::accepted, window_, [=, this] {
    if (!bringBack()) return;
    // There may be new edits to ask about by the time that the file is written.
    save([=, this] {
      if (bringBack()) closeCurrent(then);
    });
  });
}

bool Keeper::isSafeToQuit() const {
  return firstWriter(workbench_.jobs) == nullptr &&
         (!guardsWork_ || std::ranges::none_of(workbench_.document.works(), &Work::isModified));
}

void Keeper::prepareToQuit(const Then& then) {
  QStringList names;
  const Work* last = nullptr;
  for (const Work& work : workbench_.document.works()) {
    if (guardsWork_ && work.isModified()) names << shortName((last = &work)->name());
  }
  const Then goOn = [=, this] { askAboutJobs(then); };
  if (last == nullptr) return goOn();
  const QString several = QString("%1 tabs have unsaved work: %2.\nKeep each in a workspace? The data stays as it is.")
                              .arg(names.size())
                              .arg(names.join(", "));
  FormDialog* question = names.size() == 1 ? askToSave(window_, questionAbout(*last), verbFor(*last), "Discard", goOn)
                                           : askToSave(window_, several, "Save all…", "Discard all", goOn);
  QObject::connect(question, &QDialog::accepted, window_, [=, this] { saveAll(goOn); });
}

void Keeper::saveAll(const Then& then) {
  const std::vector<Work>& works = workbench_.document.works();
  const auto modified = std::ranges::find_if(works, &Work::isModified);
  if (modified == works.end()) return then();
  workbench_.document.select(modified - works.begin());
  save([=, this] { saveAll(then); });
}

void Keeper::askAboutJobs(const Then& then) {
  const Task* writer = firstWriter(workbench_.jobs);
  if (writer == nullptr) return then();
  FormDialog* question = ask(window_, "Unfinished job",
                             toQt(writer->status.title) + " has not finished. Stop it and quit?", "Stop and quit");
  QObject::connect(question, &QDialog::accepted, window_, then);
  QObject::connect(&workbench_.jobs, &Jobs::tasksChanged, question, [this, question] {
    if (firstWriter(workbench_.jobs) == nullptr) question->reject();
  });
}

}  // namespace diptych
