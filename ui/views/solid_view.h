#pragma once

#include <QWidget>
#include <optional>

#include "core/view/solid.h"
#include "ui/views/gestures.h"
#include "ui/views/pins.h"
#include "ui/views/slice_scene.h"
#include "ui/views/solid_axes.h"
#include "ui/views/solid_canvas.h"

class QToolButton;

namespace diptych {

class Glass;
struct Workbench;

/// Before and after in 3D. It follows the slices once they are complete and nothing is being dragged.
class SolidView : public QWidget {
  Q_OBJECT

 public:
  static constexpr const char* paneName = "3d";

  explicit SolidView(Workbench& workbench);

  void refresh();
  void zoomBy(double factor);
  /// Null until they are of things as they stand, and as fine as they will get.
  const Solids* finalSolids() const { return isFinal_ && !waiting_ ? solids_.get() : nullptr; }
  /// One side alone, or with none as the view compares them, rendered at a size in pixels.
  QImage picture(std::optional<Side> side, QSize size, const QColor& background, SolidCanvas::Care care);

 Q_SIGNALS:
  void solidsChanged();

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void askForSolids();
  detail::SolidLimits finestLimits() const;
  Drag dragOrbit(QPointF start);
  Drag dragPan(QPointF start);
  Pins pinsIn(Side side) const;
  Pins pinsAt(QPointF point) const;
  bool isOverWipe(QPointF point) const;
  /// Of a volume: its text, and its length in pixels.
  std::optional<std::pair<QString, double>> scaleBar() const;
  void paintGlass(QPainter& painter) const;

  Workbench& workbench_;
  SolidCanvas canvas_;
  Glass* glass_;
  QToolButton* menuButton_;
  std::optional<std::pair<FrameRequest, detail::SolidOptions>> requested_;
  std::uint64_t serial_ = 0;
  bool waiting_ = false, isFinal_ = false;
  QString failure_;
  std::shared_ptr<const Solids> solids_;
  std::vector<Half> halves_;
  SolidCanvas::Settings settings_;
  Drag drag_;
  std::optional<QPointF> pressedOnMap_;  ///< Where a click would put a pin.
};

}  // namespace diptych
