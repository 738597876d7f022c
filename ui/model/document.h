#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <filesystem>
#include <functional>
#include <vector>

#include "core/run/outline.h"
#include "core/workspace/workspace.h"

namespace diptych {

/// An open input and all that has been done with it.
struct Work {
  Inputs inputs;
  Workspace workspace;
  std::filesystem::path file;           ///< Where the workspace is saved, if it is.
  Edits saved;                          ///< As last opened or saved.
  bool hasUnsavedInputs = false;        ///< They, or the way that they are opened, are not those of a saved workspace.
  std::filesystem::path recoveredFrom;  ///< An autosaved copy, to be removed once there is a newer one.
  std::vector<Edits> past, future;
  Recipe lastGood;  ///< What is shown while the recipe is wrong.

  /// The path of its workspace, or else the name of its input.
  std::string name() const { return file.empty() ? workspace.inputs.image : file.string(); }
  bool isModified() const;
};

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
  void setLabels(std::optional<Dataset> labels, const std::string& name);
  /// Where the work on this input is now, if it is still open: others may have been opened or closed meanwhile.
  std::optional<std::size_t> indexOf(const Dataset& input) const;
  void markSaved(std::size_t index, const std::filesystem::path& file, const Edits& saved);

  /// What any open work reads.
  std::vector<std::filesystem::path> filesInUse() const;

  const Inputs& inputs() const { return work().inputs; }
  const Edits& edits() const { return work().workspace.edits; }
  const Recipe& recipe() const { return edits().recipe; }
  const ViewSettings& view() const { return work().workspace.view; }
  /// Of the whole recipe.
  const Outline& outline() const { return outline_; }
  /// The recipe behind the picture: its steps up to the chosen one, or the last such recipe that was right.
  const Recipe& shownRecipe() const { return work().lastGood; }
  /// Why the picture is not of the recipe as it stands; empty if it is.
  const std::string& mistake() const { return mistake_; }
  const Description& input() const { return inputs().image.description; }
  /// Of the shown recipe.
  const Description& output() const { return output_; }
  /// False if before and after lie in different worlds, as signals and their image do.
  bool sidesAreComparable() const { return input().grid.space == output().grid.space; }

  void edit(const std::function<void(Edits&)>& change);
  void changeView(const std::function<void(ViewSettings&)>& change);
  /// All edits during one drag are one step to undo.
  void setDragging(bool dragging);
  bool isDragging() const { return dragging_; }
  void undo();
  void redo();

 Q_SIGNALS:
  /// The inputs are others, or a file that a step reads has changed. `recipeChanged` follows.
  void inputsChanged();
  /// The recipe, or the part of it that is shown, is another. `changed` follows.
  void recipeChanged();
  void changed();

 private:
  Work& current() { return isOpen() ? works_[current_] : blank_; }
  void replaceEdits(Edits edits);
  void travel(std::vector<Edits>& from, std::vector<Edits>& to);
  void followRecipe();
  void watchStepFiles();
  void announceInputs();

  std::vector<Work> works_;
  std::size_t current_ = 0;
  Work blank_;
  Outline outline_;
  Description output_;
  std::string mistake_;
  bool dragging_ = false, dragHasEdited_ = false;
  QFileSystemWatcher stepFiles_;
  QTimer filesSettling_;
};

}  // namespace diptych
