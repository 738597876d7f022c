#include "ui/layers/layer_watcher.h"

#include <QFileInfo>

#include "core/io/open.h"
#include "core/io/storage/file_key.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {

LayerWatcher::LayerWatcher(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  // A program may write a file in many steps.
  settling_.setSingleShot(true);
  settling_.setInterval(std::chrono::milliseconds(500));
  connect(&files_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&settling_, &QTimer::timeout, this, &LayerWatcher::check);
  connect(&workbench.document, &Document::inputsChanged, this, &LayerWatcher::check);
}

void LayerWatcher::check() {
  // Each file costs a system call on the interface thread, and a series that is replaced changes its first ones too.
  constexpr std::size_t mostFiles = 16;
  const Document& document = workbench_.document;
  if (!files_.files().isEmpty()) files_.removePaths(files_.files());
  for (const auto& [name, layer] : document.inputs().layers) {
    Key stamp;
    for (std::size_t i = 0; i < std::min(layer.files.size(), mostFiles); ++i) {
      const QFileInfo file(layer.files[i]);
      if (file.isReadable()) stamp = stamp.with(detail::keyOfFile(layer.files[i]));
      if (file.exists()) files_.addPath(file.filePath());
    }
    Key& known = stamps_.try_emplace(layer.source->serial(), stamp).first->second;
    if (std::exchange(known, stamp) == stamp) continue;

    const auto reopen = [this, name, layer, file = document.layerFiles().at(name)](const Job&) -> Reply {
      return [this, name, layer, fresh = openDataset(file.name, file.options)] {
        workbench_.document.refreshLayer(layer, fresh);
        workbench_.notices.tell("The file of " + toQt(name) + " has changed, and was opened again.");
      };
    };
    workbench_.jobs.load("Opening " + shortName(layer.name), this, reopen);
  }
}

}  // namespace diptych
