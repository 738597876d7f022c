#pragma once

#include <QWidget>
#include <optional>

#include "core/view/solid.h"
#include "ui/views/gestures.h"
#include "ui/views/pins.h"
#include "ui/views/slice_scene.h"
#include "ui/views/solid_canvas.h"

namespace diptych {

class Glass;
struct Workbench;

/// Before and after in 3D. It follows the slices once they are complete and nothing is being dragged.
class SolidView : public QWidget {
 public:
  static constexpr const char* paneName = "3d";

  explicit SolidView(Workbench& workbench);

  void refresh();
  void zoomBy(double factor);
  /// Draws the view as it is on the screen.
  void paintFigure(QPainter& painter) const;

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void askForSolids();
  Drag dragOrbit(QPointF start);
  Pins pinsIn(Side side) const;
  Pins pinsAt(QPointF point) const;
  bool isOverWipe(QPointF point) const;
  void paintGlass(QPainter& painter) const;

  Workbench& workbench_;
  SolidCanvas canvas_;
  Glass* glass_;
  std::optional<std::pair<FrameRequest, double>> requested_;  ///< With the labels' opacity.
  std::uint64_t serial_ = 0;
  bool waiting_ = false;
  std::shared_ptr<const Solids> solids_;
  std::vector<Half> halves_;
  SolidCanvas::Settings settings_;
  Drag drag_;
  std::optional<QPointF> pressedOnMap_;  ///< Where a click would put a pin.
};

}  // namespace diptych
