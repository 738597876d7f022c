#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <cstdint>
#include <map>

#include "core/data/key.h"

namespace diptych {

struct Dataset;
struct Workbench;

/// Opens a layer again when its files change, and offers to for the input, so that what is shown and exported is what a
/// command would give.
class LayerWatcher : public QObject {
 public:
  LayerWatcher(Workbench& workbench, QObject* parent);

 private:
  void check();
  /// Watches its files, and says whether they are others than when it was last asked.
  bool hasChanged(const Dataset& data);
  void reloadInput();

  Workbench& workbench_;
  QFileSystemWatcher files_;
  QTimer settling_;
  std::map<std::uint64_t, Key> stamps_;  ///< Of each source's files, when they were last looked at.
};

}  // namespace diptych
