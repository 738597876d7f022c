#pragma once

#include <QWidget>
#include <array>

#include "ui/views/pane.h"

namespace diptych {

class SliceView;
struct Workbench;

/// Lays out the views that the document calls for, and tells the previewer what they look at.
class ViewArea : public QWidget {
 public:
  explicit ViewArea(Workbench& workbench);

  void zoomBy(double factor);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void refresh();
  void arrange();

  Workbench& workbench_;
  std::array<SliceView*, slotCount> slices_{};
  bool refreshing_ = false;
};

}  // namespace diptych
