#pragma once

#include <optional>

#include "core/batch/items.h"
#include "core/workspace/workspace.h"

namespace diptych::detail {

/// The inputs of a folder or an archive, under the names that a batch gives them. Numbers in names count up.
struct Listing {
  std::string root;
  std::vector<BatchItem> items;

  /// Of the item that a file is, or is a channel of.
  std::optional<std::size_t> placeOf(const std::string& input) const;
};

/// With its subfolders. It opens none of them. Throws if there is none.
Listing listFolder(const std::string& root, Warnings& warnings);

/// An open input and the others in its folder or archive, without subfolders, its labels and layers, or its own parts.
/// Empty if that folder cannot be listed.
Listing listBeside(const InputNames& names, const Dataset& image);

/// What else than separate inputs the files of a folder may be.
enum class Whole {
  none,
  unlikely,  ///< Plain pictures, which are sometimes slices.
  likely,    ///< Tiles of a map, slices in TIFF, or the series of a study.
};
Whole wholeOf(const Listing& listing);

}  // namespace diptych::detail
