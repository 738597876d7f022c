#pragma once

#include "core/workspace/folder/naming.h"
#include "core/workspace/folder/recent_inputs.h"
#include "core/workspace/workspace.h"

namespace diptych::detail {

/// A layer's file, and its data unless that could not be opened.
struct OpenLayer {
  LayerFile file;
  std::optional<Dataset> data;
  Message failure;
};

/// By `openingOf` the file that each has with the item that is open.
using OpenLayers = std::map<std::string, OpenLayer>;

/// What is known of the items' labels. It outlasts an item that has none.
struct LabelSearch {
  /// What was chosen for one item, and says nothing about the others.
  struct Own {
    std::string labels, series;
    bool operator==(const Own&) const = default;
  };

  bool isWanted = false;
  std::optional<Naming> naming;
  std::map<std::string, Own> own;  ///< By the items' names.
  Message failure;                 ///< Why the item that is open has none, if it should have.

  /// Takes in how an item is open now, which the user may have changed.
  LabelSearch after(const BatchItem& item, const InputNames& names) const;
};

/// An open item, as the pattern for opening the others of its folder alike.
struct Pairing {
  BatchItem item;
  OpenOptions options;
  LabelSearch labels;
  OpenLayers layers;
};

struct OpenedItem {
  InputNames names;  ///< Like `inputs`, without the layers.
  Inputs inputs;
  LabelSearch labels;
  OpenLayers layers;  ///< Under the keys that they have in the pairing.

  /// Turns the layers of the pairing's item into this one's. A missing one keeps its file, and has no data.
  void exchangeLayers(LayerFiles& files, std::map<std::string, Dataset>& data) const;
};

/// Labels and layers that are named after the pairing's item become those named after this one, or go missing. Any
/// other layer serves all. Throws only if the item itself cannot be opened.
OpenedItem openItem(const BatchItem& item, const Pairing& pairing, RecentInputs* recent = nullptr);

/// Keeps the zoom for other data, and looks at the like part of it unless it covers the same ground.
void moveView(ViewSettings& view, const Description& from, const Description& to);

}  // namespace diptych::detail
