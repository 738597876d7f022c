#pragma once

#include <QStringList>
#include <functional>

#include "core/io/open.h"

class QWidget;

namespace diptych {

struct Workbench;

/// Opens files in the background as layers of the current work.
class LayerOpener {
 public:
  LayerOpener(Workbench& workbench, QWidget* window) : workbench_(workbench), window_(window) {}

  /// Under a name made from the file's.
  void add(const QString& path);
  /// Asks whether files are to be layers, and under which names, or are to go to `open` instead.
  void offer(const QStringList& paths, const std::function<void(const QString&)>& open);
  /// Asks for another file or folder for a layer.
  void replace(const std::string& layer, bool byFolder);
  /// Asks how else to open a layer's file.
  void reopen(const std::string& layer);

 private:
  /// A new layer's name is only a wish, since another may have taken it by the time that the file is open.
  struct Target {
    std::string name;
    bool isNew = true;
  };

  void load(const Target& target, LayerFile file);
  void take(const Target& target, const LayerFile& file, const Dataset& dataset);

  Workbench& workbench_;
  QWidget* window_;
};

}  // namespace diptych
