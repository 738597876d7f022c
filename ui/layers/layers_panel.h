#pragma once

#include <QWidget>
#include <map>
#include <vector>

#include "core/view/frame.h"

class QAction;
class QScrollArea;
class QVBoxLayout;

namespace diptych {

class LayerOpener;
class LayerRow;
struct Workbench;

/// The inputs and the named results. Hidden until a file has been added or a step named.
class LayersPanel : public QWidget {
 public:
  LayersPanel(Workbench& workbench, LayerOpener& opener, QAction* addLayer);

 private:
  void matchLayers();
  void drawThumbnails();

  Workbench& workbench_;
  LayerOpener& opener_;
  QScrollArea* list_;
  QVBoxLayout* column_;
  std::vector<LayerRow*> rows_;
  std::map<std::string, Recipe> drawn_;  ///< The steps behind each thumbnail on show; none for a file.
  std::map<std::string, Recipe> asked_;  ///< Likewise, for those that the latest job has yet to draw.
  FrameRequest look_;                    ///< That they are drawn with.
  std::uint64_t serial_ = 0;
};

}  // namespace diptych
