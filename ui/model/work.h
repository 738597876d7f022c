#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "core/workspace/workspace.h"

namespace diptych {

/// A state of a work that undo can go back to. Its layers belong to it, since the steps read them by name.
struct Revision {
  Edits edits;
  LayerFiles files;
  std::map<std::string, Dataset> layers;
  BySide<std::string> shown;
};

struct Folder;

/// An open input and all that has been done with it.
struct Work {
  Inputs inputs;  ///< Lacks the layers whose files are missing, which the workspace still names.
  Workspace workspace;
  std::filesystem::path file;           ///< Where the workspace is saved, if it is.
  Edits saved;                          ///< As last opened or saved.
  LayerFiles savedLayers;               ///< Likewise.
  bool hasUnsavedInputs = false;        ///< They, or the way that they are opened, are not those of a saved workspace.
  std::filesystem::path recoveredFrom;  ///< An autosaved copy, to be removed once there is a newer one.
  std::vector<Revision> past, future;
  Recipe lastGood;                       ///< What is shown while the recipe is wrong.
  std::shared_ptr<const Folder> folder;  ///< The files that the input is one of, or null.
  std::size_t placeInFolder = 0;

  /// The path of its workspace, or else the name of its input.
  std::string name() const { return file.empty() ? workspace.inputs.image : file.string(); }
  bool isModified() const;
  /// True if the workspace names the layer, and its file could not be opened.
  bool lacks(const std::string& layer) const;
  /// True if a file or a step has this name.
  bool hasLayer(const std::string& layer) const;

  Revision revision() const;
  void restore(Revision revision);
};

}  // namespace diptych
