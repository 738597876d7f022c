#pragma once

#include <QWidget>

#include "core/view/opacity.h"

namespace diptych {

/// The opacity of a volume as a curve over its histogram, across the contrast's range.
class CurveEditor : public QWidget {
  Q_OBJECT

 public:
  CurveEditor();

  void setCurve(const detail::OpacityCurve& curve, const Legend& legend);

 Q_SIGNALS:
  void edited(const diptych::detail::OpacityCurve& curve);
  void draggingChanged(bool dragging);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF chart() const;
  QPointF pointOf(SolidLook::Opacity corner) const;
  std::optional<std::size_t> cornerAt(QPointF point) const;
  void moveCorner(QPointF point);
  void removeCorner();

  detail::OpacityCurve curve_;
  std::vector<double> histogram_;
  QString lowest_, highest_;
  std::size_t chosen_ = 0;
  bool dragging_ = false;
};

}  // namespace diptych
