#pragma once

#include <QString>
#include <functional>
#include <optional>

#include "core/workspace/workspace.h"

class QWidget;

namespace diptych {

class OpeningOrder;
struct Work;
struct Workbench;

struct OpenRequest {
  InputNames names;
  std::optional<std::vector<Step>> steps;  ///< Without them, the steps that suit the data.
  Recipe settings;                         ///< The seed, the sample and the sampling.
  std::optional<Compare> compare;
  std::vector<Mark> marks;
  bool isUnsaved = false;       ///< The steps and marks are work that no file holds.
  std::optional<bool> asWhole;  ///< Whether a folder is one input or many; by default as its files suggest.
  /// The input of a tab whose place it takes, unless that would lose unsaved work.
  std::weak_ptr<const Source> replaces;
};

/// Opens things in the background, and hands them to the document.
class Opener {
 public:
  Opener(Workbench& workbench, QWidget* window);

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
  /// Opens a name as one input, in the background, and returns what to do with it. A folder holds so many `files`.
  std::function<void()> readWhole(const OpenRequest& request, std::size_t files);
  void offerOtherWay(OpenRequest request, const Work& work, bool asWhole, const QString& text, const QString& verb);
  void offerToDescribe(OpenRequest request, const Work& work);
  /// These two complete a work that knows only where it is saved.
  void openWorkspace(const QString& path, const Work& begun);
  void resume(const QString& path, Work begun);

  Workbench& workbench_;
  QWidget* window_;
  OpeningOrder* order_;
};

}  // namespace diptych
