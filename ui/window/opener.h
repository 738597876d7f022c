#pragma once

#include <QString>
#include <functional>
#include <optional>

#include "core/workspace/workspace.h"

class QWidget;

namespace diptych {

struct Work;
struct Workbench;

struct OpenRequest {
  InputNames names;
  std::optional<std::vector<Step>> steps;  ///< Without them, the steps that suit the data.
  Recipe settings;                         ///< The seed, the sample and the sampling.
  std::optional<Compare> compare;
  std::vector<Mark> marks;
  bool isUnsaved = false;  ///< The steps and marks are work that no file holds.
};

/// Opens things in the background, and hands them to the document.
class Opener {
 public:
  Opener(Workbench& workbench, QWidget* window) : workbench_(workbench), window_(window) {}

  /// False for a workspace or a recipe.
  static bool isData(const QString& name);

  /// A file, a folder, a sample or a workspace; or a recipe, which replaces the current one.
  void open(const QString& name);
  void open(OpenRequest request);
  /// Opens an autosaved copy as unsaved work on the workspace `original`, which may be empty.
  void recover(const QString& copy, const QString& original);
  /// Lays labels over the current input; an empty name takes them away.
  void openLabels(const QString& name);
  void openRecipe(const QString& path);
  /// Makes a recipe the current one, unless its text is wrong.
  void adoptRecipe(const std::function<Recipe()>& read);

 private:
  void load(const OpenRequest& request);
  /// These two complete a work that knows only where it is saved.
  void openWorkspace(const QString& path, const Work& begun);
  void resume(const QString& path, Work begun);

  Workbench& workbench_;
  QWidget* window_;
};

}  // namespace diptych
