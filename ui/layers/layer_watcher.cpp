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

bool LayerWatcher::hasChanged(const Dataset& data) {
  // Each file costs a system call on the interface thread, and a series that is replaced changes its first ones too.
  constexpr std::size_t mostFiles = 16;
  Key stamp;
  for (std::size_t i = 0; i < std::min(data.files.size(), mostFiles); ++i) {
    const QFileInfo file(data.files[i]);
    if (file.isReadable()) stamp = stamp.with(detail::keyOfFile(data.files[i]));
    if (file.exists()) files_.addPath(file.filePath());
  }
  return std::exchange(stamps_.try_emplace(data.source->serial(), stamp).first->second, stamp) != stamp;
}

void LayerWatcher::reloadInput() {
  const Work& work = workbench_.document.work();
  const auto reopen = [this, stale = work.inputs.image, names = work.workspace.inputs](const Job&) -> Reply {
    return [this, stale, fresh = openInputs(names.image, names.labels, names.options)] {
      Document& document = workbench_.document;
      const std::optional<std::size_t> index = document.indexOf(stale);
      if (!index) return;
      document.select(*index);
      Work reloaded = document.work();
      reloaded.inputs.image = fresh.image;
      reloaded.inputs.labels = fresh.labels;
      document.closeCurrent();
      document.open(std::move(reloaded));
    };
  };
  workbench_.jobs.load("Opening " + shortName(work.workspace.inputs.image), this, reopen);
}

void LayerWatcher::check() {
  const Document& document = workbench_.document;
  if (!files_.files().isEmpty()) files_.removePaths(files_.files());
  if (!document.isOpen()) return;
  const Inputs& inputs = document.inputs();
  const bool labelsChanged = inputs.labels && hasChanged(*inputs.labels);
  if (hasChanged(inputs.image) || labelsChanged) {
    const auto reload = [this, source = inputs.image.source->serial()] {
      const std::vector<Work>& works = workbench_.document.works();
      const auto work =
          std::ranges::find(works, source, [](const Work& one) { return one.inputs.image.source->serial(); });
      if (work == works.end()) return;
      workbench_.document.select(work - works.begin());
      reloadInput();
    };
    const QString name = shortName(labelsChanged ? inputs.labels->name : inputs.image.name);
    Q_EMIT workbench_.notices.posted(
        {Notice::Level::warning, name + " has changed on disk since it was opened.", "Reload", reload});
  }
  for (const auto& [name, layer] : inputs.layers) {
    if (!hasChanged(layer)) continue;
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
