#include "ui/model/document.h"

#include <QFileInfo>
#include <algorithm>

namespace diptych {

bool Work::isModified() const {
  // Someone who only looks at a file is not asked to save its contrast.
  const bool looksCount = !file.empty() && workspace.edits.looks != saved.looks;
  return workspace.edits.recipe != saved.recipe || workspace.edits.marks != saved.marks || looksCount ||
         hasUnsavedInputs;
}

Document::Document() {
  // An editor may save in several steps.
  filesSettling_.setSingleShot(true);
  filesSettling_.setInterval(std::chrono::milliseconds(200));
  connect(&stepFiles_, &QFileSystemWatcher::fileChanged, &filesSettling_, qOverload<>(&QTimer::start));
  connect(&filesSettling_, &QTimer::timeout, this, &Document::announceInputs);
}

void Document::open(Work work) {
  works_.push_back(std::move(work));
  select(works_.size() - 1);
}

void Document::select(std::size_t index) {
  current_ = index;
  announceInputs();
}

void Document::closeCurrent() {
  if (!isOpen()) return;
  works_.erase(works_.begin() + static_cast<std::ptrdiff_t>(current_));
  select(isOpen() ? std::min(current_, works_.size() - 1) : 0);
}

void Document::setLabels(std::optional<Dataset> labels, const std::string& name) {
  current().inputs.labels = std::move(labels);
  current().workspace.inputs.labels = name;
  current().hasUnsavedInputs |= !work().file.empty();
  announceInputs();
}

std::optional<std::size_t> Document::indexOf(const Dataset& input) const {
  const auto found = std::ranges::find(works_, input.source, [](const Work& work) { return work.inputs.image.source; });
  return found == works_.end() ? std::nullopt : std::optional<std::size_t>(found - works_.begin());
}

void Document::markSaved(std::size_t index, const std::filesystem::path& file, const Edits& saved) {
  works_[index].file = file;
  works_[index].saved = saved;
  works_[index].hasUnsavedInputs = false;
  Q_EMIT changed();
}

std::vector<std::filesystem::path> Document::filesInUse() const {
  std::vector<std::filesystem::path> files;
  for (const Work& work : works_) {
    const Outline planned = diptych::outline(work.inputs, work.workspace.edits.recipe);
    std::ranges::copy(filesRead(work.inputs, planned.steps), std::back_inserter(files));
  }
  return files;
}

void Document::edit(const std::function<void(Edits&)>& change) {
  if (!isOpen()) return;
  Edits edited = edits();
  change(edited);
  if (edited == edits()) return;
  if (!dragHasEdited_) current().past.push_back(edits());
  dragHasEdited_ = dragging_;
  current().future.clear();
  replaceEdits(std::move(edited));
}

void Document::changeView(const std::function<void(ViewSettings&)>& change) {
  if (!isOpen()) return;
  const ViewSettings old = view();
  change(current().workspace.view);
  if (view() == old) return;
  if (view().lastStep != old.lastStep) {
    followRecipe();
    Q_EMIT recipeChanged();
  }
  Q_EMIT changed();
}

void Document::setDragging(bool dragging) {
  dragHasEdited_ = false;
  if (std::exchange(dragging_, dragging) != dragging) Q_EMIT changed();
}

void Document::undo() { travel(current().past, current().future); }

void Document::redo() { travel(current().future, current().past); }

void Document::travel(std::vector<Edits>& from, std::vector<Edits>& to) {
  if (from.empty()) return;
  dragHasEdited_ = false;
  to.push_back(edits());
  Edits target = std::move(from.back());
  from.pop_back();
  replaceEdits(std::move(target));
}

void Document::replaceEdits(Edits edits) {
  const Recipe old = recipe();
  current().workspace.edits = std::move(edits);
  if (recipe() != old) {
    // A step's position means another step once the list has changed.
    if (!std::ranges::equal(old.steps, recipe().steps, {}, &Step::op, &Step::op)) {
      current().workspace.view.lastStep.reset();
    }
    followRecipe();
    Q_EMIT recipeChanged();
  }
  Q_EMIT changed();
}

void Document::followRecipe() {
  outline_ = isOpen() ? diptych::outline(inputs(), recipe()) : Outline{};
  watchStepFiles();
  Recipe shown = recipe();
  for (std::size_t i = 0; i < shown.steps.size(); ++i) shown.steps[i].enabled &= i <= view().lastStep.value_or(i);
  const Outline shownOutline = shown == recipe() ? outline_ : diptych::outline(inputs(), shown);
  mistake_ = shownOutline.error;
  if (mistake_.empty()) {
    current().lastGood = std::move(shown);
    output_ = shownOutline.output;
  } else {
    output_ = diptych::outline(inputs(), shownRecipe()).output;
  }
}

void Document::watchStepFiles() {
  QStringList files;
  for (const std::filesystem::path& file : filesRead({}, outline_.steps)) {
    if (const QString name = QString::fromStdString(file); QFileInfo::exists(name)) files << name;
  }
  if (files == stepFiles_.files()) return;
  if (!stepFiles_.files().isEmpty()) stepFiles_.removePaths(stepFiles_.files());
  if (!files.isEmpty()) stepFiles_.addPaths(files);
}

void Document::announceInputs() {
  dragging_ = dragHasEdited_ = false;
  followRecipe();
  Q_EMIT inputsChanged();
  Q_EMIT recipeChanged();
  Q_EMIT changed();
}

}  // namespace diptych
