#include "ui/folder/folder_browser.h"

#include <algorithm>
#include <ranges>

#include "core/view/thumbnail.h"
#include "ui/model/folder.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

bool opensTheSame(const detail::Pairing& a, const detail::Pairing& b) {
  return a.item.input == b.item.input && a.labels.naming == b.labels.naming && a.labels.own == b.labels.own &&
         std::ranges::equal(std::views::keys(a.layers), std::views::keys(b.layers));
}

}  // namespace

FolderBrowser::FolderBrowser(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  connect(&workbench.document, &Document::inputsChanged, this, [this] {
    wanted_.reset();
    hasReadAhead_ = false;
  });
  connect(&workbench.previewer, &Previewer::frameChanged, this, &FolderBrowser::readAhead);
}

void FolderBrowser::step(int way) {
  const Work& work = workbench_.document.work();
  if (!work.folder) return;
  const std::int64_t place = static_cast<std::int64_t>(wanted_.value_or(work.placeInFolder)) + way;
  if (place < 0 || place >= std::ssize(work.folder->listing->items)) return;
  way_ = way;
  goTo(place);
}

void FolderBrowser::goTo(std::size_t place) {
  const Work& work = workbench_.document.work();
  workbench_.jobs.cancel(opening_);
  const std::uint64_t serial = ++serial_;
  wanted_ = place;
  if (place == work.placeInFolder) return;

  const detail::Pairing pairing = pairingOf(work, true);
  const auto arrive = [=, this, listing = work.folder->listing](const detail::OpenedItem& opened) {
    Document& document = workbench_.document;
    if (serial != serial_ || !document.work().folder || document.work().folder->listing != listing) return;
    // Labels or layers may have come meanwhile.
    if (!opensTheSame(pairing, pairingOf(document.work(), true))) return goTo(place);
    Q_EMIT workbench_.notices.outdated();
    tellOfSharedLayers();
    document.replaceInputs([&](Work& moved) { moveInFolder(moved, place, opened); });
  };
  const BatchItem& item = work.folder->listing->items[place];
  opening_ = workbench_.jobs.load("Opening " + shortName(item.name), this,
                                  [=, recent = work.folder->recent](const Job&) -> Reply {
                                    return std::bind_front(arrive, detail::openItem(item, pairing, recent.get()));
                                  });
}

void FolderBrowser::tellOfSharedLayers() {
  const Work& work = workbench_.document.work();
  QStringList shared;
  for (const auto& [name, file] : work.workspace.inputs.layers) {
    if (!detail::namingOf(file.name, work.folder->listing->items[work.placeInFolder]) &&
        toldOf_.insert(file.name).second)
      shared << shortName(file.name) + " is not named after the file, so it is the layer " + toQt(name) +
                    " of them all.";
  }
  if (!shared.isEmpty()) workbench_.notices.warn(shared.join('\n'));
}

void FolderBrowser::readAhead() {
  const Document& document = workbench_.document;
  const Work& work = document.work();
  if (!work.folder || hasReadAhead_ || !workbench_.previewer.isCurrent()) return;
  hasReadAhead_ = true;
  const std::int64_t place = static_cast<std::int64_t>(work.placeInFolder) + way_;
  if (place < 0 || place >= std::ssize(work.folder->listing->items)) return;

  const auto read = [item = work.folder->listing->items[place], pairing = pairingOf(work, false),
                     recent = work.folder->recent, layers = document.layerFiles(), grid = document.input().grid,
                     shown = workbench_.previewer.frame()->request](Engine& engine, const Job& job, const Send&) {
    detail::OpenedItem opened = detail::openItem(item, pairing, recent.get());
    LayerFiles files = layers;
    opened.exchangeLayers(files, opened.inputs.layers);
    if (!isQuickToShow(opened.inputs.image.description)) return;
    FrameRequest request = shown;
    request.recipe.key = item.name;
    // What these leave in the engine's caches is all that is wanted of them.
    if (opened.inputs.image.description.grid == grid) {
      finalFrame(engine, opened.inputs, request, job);
    } else {
      constexpr int side = 256;
      detail::thumbnailLike(request, engine, opened.inputs, request.recipe, side, side, job, true);
    }
  };
  // What is wrong with a file is said when the user gets there.
  workbench_.jobs.ask(Channel::neighbours, this, read, [](const QString&) {});
}

}  // namespace diptych
