#include "ui/model/document.h"

#include <QFileInfo>
#include <algorithm>
#include <ranges>

#include "core/steps/by_products.h"
#include "core/view/pixel_shape.h"
#include "core/view/sides.h"
#include "core/view/solid.h"
#include "core/workspace/layer_names.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

bool haveSameOps(const Recipe& a, const Recipe& b) {
  return std::ranges::equal(a.steps, b.steps, {}, &Step::op, &Step::op);
}

bool haveSameSources(const std::map<std::string, Dataset>& some, const std::map<std::string, Dataset>& others) {
  return std::ranges::equal(some, others, [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.source == b.second.source;
  });
}

}  // namespace

Document::Document() {
  // An editor may save in several steps.
  filesSettling_.setSingleShot(true);
  filesSettling_.setInterval(std::chrono::milliseconds(200));
  connect(&stepFiles_, &QFileSystemWatcher::fileChanged, &filesSettling_, qOverload<>(&QTimer::start));
  connect(&filesSettling_, &QTimer::timeout, this, &Document::announceInputs);
}

void Document::open(Work work) {
  Q_EMIT leaving();
  works_.push_back(std::move(work));
  current_ = works_.size() - 1;
  announceInputs();
}

void Document::select(std::size_t index) {
  Q_EMIT leaving();
  current_ = index;
  announceInputs();
}

void Document::closeCurrent() {
  if (!isOpen()) return;
  works_.erase(works_.begin() + static_cast<std::ptrdiff_t>(current_));
  current_ = isOpen() ? std::min(current_, works_.size() - 1) : 0;
  announceInputs();
}

void Document::replaceInputs(const std::function<void(Work&)>& change) {
  Q_EMIT leaving();
  change(current());
  announceInputs();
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

void Document::markSaved(std::size_t index, const std::filesystem::path& file, const Workspace& saved) {
  works_[index].file = file;
  works_[index].saved = saved.edits;
  works_[index].savedLayers = saved.inputs.layers;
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

bool Document::canCompareBy(Compare compare) const {
  if (compare == Compare::result) return true;
  if (sidesAreTheSame()) return false;
  if (compare == Compare::sideBySide) return true;
  return comparable_ && (compare != Compare::difference || detail::measureAlike(shown_.before, shown_.after));
}

Compare Document::compare() const {
  for (const Compare way : {view().compare, Compare::wipe, Compare::sideBySide}) {
    if (canCompareBy(way)) return way;
  }
  return Compare::result;
}

void Document::edit(const std::function<void(Edits&)>& change) {
  if (!isOpen()) return;
  Edits edited = edits();
  change(edited);
  if (edited == edits()) return;
  revise([&](Work& work) {
    // Whoever adds a step wants to see what it does.
    if (!haveSameOps(edited.recipe, recipe())) work.workspace.view.layers.after.clear();
    work.workspace.edits = std::move(edited);
  });
}

void Document::setLayer(const std::string& name, const LayerFile& file, const Dataset& dataset) {
  revise([&](Work& work) {
    // Without steps, both sides would show the input.
    std::string& after = work.workspace.view.layers.after;
    if (recipe().steps.empty() && after.empty()) after = name;
    work.workspace.inputs.layers[name] = file;
    work.inputs.layers[name] = dataset;
  });
}

void Document::removeLayer(const std::string& name) {
  revise([&](Work& work) {
    work.workspace.inputs.layers.erase(name);
    work.inputs.layers.erase(name);
  });
}

void Document::renameLayer(const std::string& name, const std::string& newName) {
  if (name == newName) return;
  if (const std::string why = detail::whyNotFree(newName, recipe(), layerFiles()); !why.empty()) throw usageError(why);
  revise([&](Work& work) {
    detail::renameLayer(work.workspace, name, newName);
    if (auto layer = work.inputs.layers.extract(name)) work.inputs.layers[newName] = layer.mapped();
  });
}

void Document::refreshLayer(const Dataset& stale, const Dataset& fresh) {
  const auto refresh = [&](std::map<std::string, Dataset>& layers) {
    for (auto& [name, layer] : layers) {
      if (layer.source == stale.source) layer = fresh;
    }
  };
  for (Work& work : works_) {
    refresh(work.inputs.layers);
    for (Revision& revision : work.past) refresh(revision.layers);
    for (Revision& revision : work.future) refresh(revision.layers);
  }
  announceInputs();
}

void Document::showLayer(Side side, const std::string& name) {
  changeView([&](ViewSettings& view) {
    view.layers[side] = side == Side::before && name == inputLayer ? "" : name;
    if (!name.empty() && detail::findLayer(shownOutline_, name) == nullptr) view.lastStep.reset();
  });
}

void Document::changeView(const std::function<void(ViewSettings&)>& change) {
  if (!isOpen()) return;
  const ViewSettings old = view();
  change(current().workspace.view);
  if (view() == old) return;
  if (view().lastStep != old.lastStep || view().layers != old.layers) {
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

void Document::revise(const std::function<void(Work&)>& change) {
  const Revision old = work().revision();
  change(current());
  if (!dragHasEdited_) current().past.push_back(old);
  dragHasEdited_ = dragging_;
  current().future.clear();
  announceRevision(old);
}

void Document::travel(std::vector<Revision>& from, std::vector<Revision>& to) {
  if (from.empty()) return;
  dragHasEdited_ = false;
  const Revision old = to.emplace_back(work().revision());
  current().restore(std::move(from.back()));
  from.pop_back();
  announceRevision(old);
}

void Document::announceRevision(const Revision& old) {
  ViewSettings& settings = current().workspace.view;
  // A step's position means another step once the list has changed.
  if (!haveSameOps(old.edits.recipe, recipe())) settings.lastStep.reset();
  for (const Side side : bothSides) {
    const std::string& name = settings.layers[side];
    if (!work().hasLayer(name) && !detail::hasByProduct(recipe(), name)) settings.layers[side].clear();
  }
  if (!haveSameSources(old.layers, inputs().layers) ||
      !std::ranges::equal(std::views::keys(old.files), std::views::keys(layerFiles()))) {
    return announceInputs();
  }
  if (recipe() != old.edits.recipe) {
    const bool wasLabels = output().kind == Kind::labels;
    followRecipe();
    // Labels lie over their image, so a wipe would only hide half of them.
    const bool isLabels = output().kind == Kind::labels;
    if (isLabels != wasLabels && input().kind != Kind::labels &&
        settings.compare == (isLabels ? Compare::wipe : Compare::result))
      settings.compare = isLabels ? Compare::result : Compare::wipe;
    Q_EMIT recipeChanged();
  }
  Q_EMIT changed();
}

void Document::followRecipe() {
  outline_ = isOpen() ? diptych::outline(inputs(), recipe()) : Outline{};
  watchStepFiles();
  const Recipe shown = view().lastStep ? detail::upTo(recipe(), *view().lastStep) : recipe();
  shownOutline_ = shown == recipe() ? outline_ : diptych::outline(inputs(), shown);
  mistake_ = shownOutline_.error;
  Recipe& lastGood = current().lastGood;
  if (mistake_.empty()) {
    lastGood = shown;
  } else {
    // Even that may read a layer which has gone since.
    const std::vector<StepOutcome> steps = diptych::outline(inputs(), lastGood).steps;
    lastGood.steps.resize(std::ranges::find_if(steps, [](const auto& step) { return !step.error.empty(); }) -
                          steps.begin());
    shownOutline_ = diptych::outline(inputs(), lastGood);
  }
  followSides();
}

void Document::followSides() {
  for (const Side side : bothSides) {
    const std::string& name = view().layers[side];
    shownLayers_[side] = detail::findLayer(shownOutline_, name) != nullptr ? name : "";
  }
  shown_ = detail::describeSides(inputs(), shownOutline_, shownLayers_);
  comparable_ = detail::shareWorld(shown_.before.grid, shown_.after.grid);
  comparable_ &= detail::stretchOfPixels(shown_.before.grid) == detail::stretchOfPixels(shown_.after.grid);
  hasSolids_ = detail::sidesHaveSolids(input(), shown_);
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
