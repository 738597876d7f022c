#pragma once

#include "core/view/frame.h"
#include "ui/folder/strip_model.h"
#include "ui/model/folder.h"

namespace diptych {

class Document;

/// All that the strip's thumbnails depend on.
class StripOrder {
 public:
  /// Of the current work, which is in a folder.
  StripOrder(const Document& document, QSize size);

  /// True if it gives the same thumbnails, as it does after a step to another file.
  bool looksLike(const StripOrder& other) const;
  /// Runs in the background. It throws only if it is cancelled or the device fails.
  StripModel::Tile tileOf(const BatchItem& item, Engine& engine, const Job& job) const;

 private:
  QSize size_;
  FrameRequest look_;  ///< With the recipe, whose key is empty if it is the file's name.
  detail::Pairing pairing_;
  LayerFiles layers_;
  /// Each layer's way of being opened, and its naming or else its source.
  std::map<std::string, std::tuple<std::string, std::optional<detail::Naming>, std::uint64_t>> layerRules_;
};

}  // namespace diptych
