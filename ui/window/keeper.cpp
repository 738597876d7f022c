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

  FormDialog* question =
      ask(window_, "Unsaved work", "Save the changes to " + shortName(document.work().name()) + "?", "Save");
  QObject::connect(question, &QDialog::accepted, window_, [=, this] {
    if (!bringBack()) return;
    // There may be new edits to ask about by the time that the file is written.
    save([=, this] {
      if (bringBack()) closeCurrent(then);
    });
  });
  QObject::connect(question->buttons()->addButton("Discard", QDialogButtonBox::DestructiveRole), &QPushButton::clicked,
                   window_, [=] {
                     question->reject();
                     close();
                   });
}

bool Keeper::isSafeToQuit() const {
  return firstWriter(workbench_.jobs) == nullptr &&
         (!guardsWork_ || std::ranges::none_of(workbench_.document.works(), &Work::isModified));
}

void Keeper::prepareToQuit(const Then& then) {
  const std::vector<Work>& works = workbench_.document.works();
  if (const auto modified = std::ranges::find_if(works, &Work::isModified); guardsWork_ && modified != works.end()) {
    if (&*modified != &workbench_.document.work()) workbench_.document.select(modified - works.begin());
    return closeCurrent([=, this] { prepareToQuit(then); });
  }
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
