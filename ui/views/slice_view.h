#pragma once

#include <QWidget>

#include "core/io/crs.h"
#include "ui/views/gestures.h"
#include "ui/views/key_pointer.h"
#include "ui/views/pane.h"
#include "ui/views/pins.h"
#include "ui/views/quad_canvas.h"
#include "ui/views/sketcher.h"
#include "ui/views/slice_scene.h"

class QScrollBar;

namespace diptych {

class Glass;
struct Workbench;

/// Before and after in one plane, with the mouse and the keys that move through them.
class SliceView : public QWidget {
  Q_OBJECT

 public:
  SliceView(Workbench& workbench, Slot slot);

  /// Brings the view up to date with the workbench.
  void refresh();
  /// What the view needs of a frame.
  SliceRequest request() const;
  const SliceScene& scene() const { return scene_; }
  void zoomBy(double factor);
  /// Gives each cell one pixel of the screen.
  void zoomToCells();

 Q_SIGNALS:
  /// Its size, scale or colours are others.
  void surfaceChanged();

 protected:
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  Camera currentCamera(double width);
  Pins pinsIn(const SliceScene& scene, const Half& half) const;
  Drag startDrag(const QMouseEvent& event);
  void zoomAbout(double factor, QPointF point);
  void stepThroughSlices(int steps);
  void refreshSliceBar();
  void holdPictureStill(double lostHeight);
  void pointAt(QPointF point);
  bool isOverWipe(QPointF point) const;
  void paintOverPicture(QPainter& painter, const SliceScene& scene) const;
  void paintGlass(QPainter& painter) const;

  Workbench& workbench_;
  Slot slot_;
  std::optional<Pane> pane_;
  Camera fitted_;
  SliceScene scene_;
  std::optional<std::pair<Crs, GlobeLocator>> globe_;
  QuadCanvas canvas_;
  Glass* glass_;
  QScrollBar* sliceBar_;
  QSize windowSize_;  ///< When the view was last resized.
  Sketcher sketcher_;
  KeyPointer keyPointer_;
  Drag drag_;
  std::optional<QPointF> pressedOnMap_;  ///< Where a click would put a pin.
  int wheelRemainder_ = 0;               ///< A touchpad turns by less than a notch.
};

}  // namespace diptych
