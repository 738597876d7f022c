#pragma once

#include <QWidget>
#include <array>

#include "ui/views/pane.h"

class QToolButton;

namespace diptych {

class SliceView;
class SolidView;
struct Workbench;

/// Lays out the views that the document calls for, and tells the previewer what they look at.
class ViewArea : public QWidget {
 public:
  explicit ViewArea(Workbench& workbench);

  void zoomBy(double factor);
  void zoomToCells();
  /// Lets the view that has the keyboard fill the window, or brings the others back.
  void toggleSolo();
  SolidView* solidView() const { return solid_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void refresh();
  /// Those that the document calls for, in reading order.
  std::vector<QWidget*> usableViews() const;
  void arrange();
  void addSoloButton(QWidget* view);
  void toggleSolo(const QWidget* view);
  void keepResultInSight();

  Workbench& workbench_;
  std::array<SliceView*, slotCount> slices_{};
  SolidView* solid_;
  std::map<QWidget*, QToolButton*> soloButtons_;
  Grid lastResultGrid_;
  bool refreshing_ = false;
};

}  // namespace diptych
