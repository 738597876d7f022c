#pragma once

#include <QWidget>
#include <cmath>
#include <optional>

#include "core/view/frame.h"

namespace diptych {

/// The histogram of one side, over that of the other if they compare, with the range of the colours to drag.
class HistogramView : public QWidget {
  Q_OBJECT

 public:
  HistogramView();

  /// Of a composite, it is that of one channel.
  void setLegend(const Legend& legend, const std::optional<Histogram>& behind);

 Q_SIGNALS:
  void rangeMoved(diptych::Interval range);
  void draggingChanged(bool dragging);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  /// Which ends of the range a press took hold of, and where.
  struct Grip {
    bool low = false, high = false;
    double x = 0;
    Interval range;
  };

  Grip gripAt(double x) const;
  /// A value, or its logarithm if the colours go by that.
  double onScale(double value) const { return byRatios_ ? std::log(value) : value; }
  double positionOf(double value) const;
  QPolygonF outlineOf(const Histogram& histogram, double bottom) const;
  void fitAxis();

  Histogram histogram_;
  std::optional<Histogram> behind_;
  Colouring colouring_;
  Interval axis_{0, 1};
  bool byRatios_ = false;
  std::optional<Grip> grip_;
};

}  // namespace diptych
