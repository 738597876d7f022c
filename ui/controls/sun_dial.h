#pragma once

#include <QWidget>

namespace diptych {

/// The sky from above, with north at the top and the horizon as its rim, and a sun to drag across it.
class SunDial : public QWidget {
  Q_OBJECT

 public:
  SunDial();

  void setSun(double azimuthDegrees, double altitudeDegrees);

 Q_SIGNALS:
  void moved(int azimuthDegrees, int altitudeDegrees);
  void draggingChanged(bool dragging);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QPointF sun_;  ///< From the middle.
};

}  // namespace diptych
