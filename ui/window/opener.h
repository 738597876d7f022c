#pragma once

#include <QString>
#include <functional>
#include <optional>

#include "core/workspace/workspace.h"

class QWidget;

namespace diptych {

struct Workbench;

struct OpenRequest {
  InputNames names;
  std::optional<std::vector<Step>> steps;  ///< Without them, the steps that suit the data.
  Recipe settings;                         ///< The seed, the sample and the sampling.
  std::optional<Compare> compare;
};

/// Opens things in the background, and hands them to the document.
class Opener {
 public:
  Opener(Workbench& workbench, QWidget* window) : workbench_(workbench), window_(window) {}

  /// A file, a folder, a sample or a workspace; or a recipe, which replaces the current one.
  void open(const QString& name);
  void open(OpenRequest request);
  /// Opens an autosaved copy as unsaved work, and removes the copy.
  void recover(const QString& path);
  /// Lays labels over the current input; an empty name takes them away.
  void openLabels(const QString& name);
  void openRecipe(const QString& path);
  /// Makes a recipe the current one, unless its text is wrong.
  void adoptRecipe(const std::function<Recipe()>& read);

 private:
  void load(const OpenRequest& request);
  void openWorkspace(const QString& path, bool recovered);
  void resume(Workspace workspace, const QString& path, bool recovered);

  Workbench& workbench_;
  QWidget* window_;
};

}  // namespace diptych
