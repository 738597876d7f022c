#include "ui/folder/strip_order.h"

#include "core/view/sides.h"
#include "core/view/thumbnail.h"
#include "kernels/runtime/error.h"
#include "ui/model/document.h"
#include "ui/steps/thumbnails.h"
#include "ui/style/messages.h"

namespace diptych {

StripOrder::StripOrder(const Document& document, QSize size)
    : size_(size),
      look_(chosenLook(document)),
      pairing_(pairingOf(document.work(), false)),
      layers_(document.layerFiles()) {
  // Not the shown recipe, which is an older one if this file does not suit the steps.
  const std::optional<std::size_t> lastStep = document.view().lastStep;
  look_.recipe = lastStep ? detail::upTo(document.recipe(), *lastStep) : document.recipe();
  look_.recipe.key = look_.recipe.key == pairing_.item.name ? "" : "=" + look_.recipe.key;
  for (const auto& [name, file] : layers_) {
    std::optional<detail::Naming> naming = detail::namingOf(file.name, pairing_.item);
    if (naming) naming->extension.clear();
    const bool isShared = !naming && !document.work().lacks(name);
    layerRules_[name] = {detail::openingOf("", file.options), naming,
                         isShared ? document.inputs().layers.at(name).source->serial() : 0};
  }
}

bool StripOrder::looksLike(const StripOrder& other) const {
  const auto labelsOf = [](const StripOrder& order) {
    const detail::LabelSearch& search = order.pairing_.labels;
    return std::tie(search.isWanted, search.naming, search.own);
  };
  return size_ == other.size_ && look_ == other.look_ && layerRules_ == other.layerRules_ &&
         labelsOf(*this) == labelsOf(other);
}

StripModel::Tile StripOrder::tileOf(const BatchItem& item, Engine& engine, const Job& job) const {
  QString excuse = "Unreadable";
  std::vector<Message> troubles;
  try {
    detail::OpenedItem opened = detail::openItem(item, pairing_);
    LayerFiles files = layers_;
    opened.exchangeLayers(files, opened.inputs.layers);
    if (!opened.labels.failure.cause.empty()) troubles.push_back(opened.labels.failure);
    for (const auto& [key, layer] : opened.layers) {
      if (!layer.failure.cause.empty()) troubles.push_back(layer.failure);
    }
    if (!isQuickToShow(opened.inputs.image.description)) return {.excuse = "Large", .trouble = sentences(troubles)};

    Recipe recipe = look_.recipe;
    recipe.key = item.input == pairing_.item.input && !recipe.key.empty() ? recipe.key.substr(1) : item.name;
    if (const Outline planned = outline(opened.inputs, recipe); !planned.error.empty()) {
      excuse = troubles.empty() ? "Does not suit" : "Incomplete";
      throw Error(planned.mistake, ErrorCode::usage);
    }
    const Thumbnail made =
        detail::thumbnailLike(look_, engine, opened.inputs, recipe, size_.width(), size_.height(), job, true);
    const QImage picture(reinterpret_cast<const uchar*>(made.pixels.data()), made.width, made.height,
                         QImage::Format_RGBA8888);
    // Half the size and smoothed, since cells are picked without any averaging.
    return {.picture = picture.scaled(size_ / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation),
            .trouble = sentences(troubles)};
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cancelled || error.code() == ErrorCode::device) throw;
    return {.excuse = excuse, .trouble = troubles.empty() ? sentence(error) : sentences(troubles)};
  }
}

}  // namespace diptych
