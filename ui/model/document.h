#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <filesystem>
#include <functional>
#include <vector>

#include "core/run/outline.h"
#include "ui/model/work.h"

namespace diptych {

/// The open works, of which the window shows and edits one. With none open, the current one is blank.
class Document : public QObject {
  Q_OBJECT

 public:
  Document();

  bool isOpen() const { return !works_.empty(); }
  const std::vector<Work>& works() const { return works_; }
  std::size_t currentIndex() const { return current_; }
  const Work& work() const { return isOpen() ? works_[current_] : blank_; }
  void open(Work work);
  void select(std::size_t index);
  void closeCurrent();
  /// Gives the current work other inputs, as when it moves to the next file of a folder.
  void replaceInputs(const std::function<void(Work&)>& change);
  void setLabels(std::optional<Dataset> labels, const std::string& name);
  /// Where the work on this input is now, if it is still open: others may have been opened or closed meanwhile.
  std::optional<std::size_t> indexOf(const Dataset& input) const;
  void markSaved(std::size_t index, const std::filesystem::path& file, const Workspace& saved);

  /// What any open work reads.
  std::vector<std::filesystem::path> filesInUse() const;

  const Inputs& inputs() const { return work().inputs; }
  const Edits& edits() const { return work().workspace.edits; }
  const Recipe& recipe() const { return edits().recipe; }
  const LayerFiles& layerFiles() const { return work().workspace.inputs.layers; }
  const ViewSettings& view() const { return work().workspace.view; }
  /// Of the whole recipe.
  const Outline& outline() const { return outline_; }
  /// The recipe behind the picture: its steps up to the chosen one, or the last such recipe that was right.
  const Recipe& shownRecipe() const { return work().lastGood; }
  /// Why the picture is not of the recipe as it stands; empty if it is.
  const std::string& mistake() const { return mistake_; }
  const Description& input() const { return inputs().image.description; }
  /// Of the shown recipe.
  const Description& output() const { return shownOutline_.output; }
  /// Those that a side can show.
  const std::vector<LayerOutline>& showableLayers() const { return shownOutline_.layers; }
  /// What the sides show in place of the input and the result: the view's layers, as far as they can be shown.
  const BySide<std::string>& shownLayers() const { return shownLayers_; }
  const Description& shown(Side side) const { return shown_[side]; }
  /// False if before and after lie in different worlds, as signals and their image do.
  bool sidesAreComparable() const { return comparable_; }
  /// True if no step stands between the sides, and they show one layer.
  bool sidesAreTheSame() const { return shownRecipe().steps.empty() && shownLayers_.before == shownLayers_.after; }
  bool canCompareBy(Compare compare) const;
  /// The view's way to compare, or else one that suits the sides.
  Compare compare() const;
  bool hasSolids() const { return hasSolids_; }

  void edit(const std::function<void(Edits&)>& change);
  /// Adds a layer, or gives one another file. Like the next two, it is one step to undo.
  void setLayer(const std::string& name, const LayerFile& file, const Dataset& dataset);
  /// Of a file. The steps that read it are left, and say what they lack.
  void removeLayer(const std::string& name);
  /// Of a file or a step. Throws a usage error if the new name is not free.
  void renameLayer(const std::string& name, const std::string& newName);
  /// Wherever a layer has the source of `stale`, in what undo remembers too. It is no edit.
  void refreshLayer(const Dataset& stale, const Dataset& fresh);
  /// An empty name brings the side's own data back.
  void showLayer(Side side, const std::string& name);
  void changeView(const std::function<void(ViewSettings&)>& change);
  /// All edits during one drag are one step to undo.
  void setDragging(bool dragging);
  bool isDragging() const { return dragging_; }
  void undo();
  void redo();

 Q_SIGNALS:
  /// Another work is about to become the current one, and this is the last moment to edit the old.
  void leaving();
  /// The inputs are others, or a file that a step reads has changed. `recipeChanged` follows.
  void inputsChanged();
  /// The recipe, or the part of it that is shown, is another. `changed` follows.
  void recipeChanged();
  void changed();

 private:
  Work& current() { return isOpen() ? works_[current_] : blank_; }
  /// Makes a change that undo takes back.
  void revise(const std::function<void(Work&)>& change);
  void announceRevision(const Revision& old);
  void travel(std::vector<Revision>& from, std::vector<Revision>& to);
  void followRecipe();
  void followSides();
  void watchStepFiles();
  void announceInputs();

  std::vector<Work> works_;
  std::size_t current_ = 0;
  Work blank_;
  Outline outline_, shownOutline_;
  BySide<std::string> shownLayers_;
  BySide<Description> shown_;
  bool comparable_ = true, hasSolids_ = false;
  std::string mistake_;
  bool dragging_ = false, dragHasEdited_ = false;
  QFileSystemWatcher stepFiles_;
  QTimer filesSettling_;
};

}  // namespace diptych
