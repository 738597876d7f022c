#include "ui/controls/plot.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "core/view/ticks.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

void widen(Interval& range, const std::vector<double>& values) {
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
}

Interval padded(Interval range, double share) {
  if (range.low > range.high) return {0, 1};
  const double margin =
      range.high > range.low ? (range.high - range.low) * share : std::max(std::abs(range.low) / 100, 1.0);
  return {range.low - margin, range.high + margin};
}

}  // namespace

Plot::Plot(const QString& name) {
  setAccessibleName(name);
  setMinimumHeight(84);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void Plot::setContent(Content content) {
  content_ = std::move(content);
  x_ = y_ = otherY_ = {INFINITY, -INFINITY};
  for (const Curve& curve : content_.curves) {
    widen(x_, curve.x);
    widen(curve.ownScale ? otherY_ : y_, curve.y);
  }
  x_ = padded(x_, 0);
  y_ = padded(y_, 0.06);
  otherY_ = padded(otherY_, 0.06);
  update();
}

QRectF Plot::chartArea() const {
  const bool twoScales = std::ranges::any_of(content_.curves, &Curve::ownScale);
  const double line = fontMetrics().height();
  return QRectF(rect()).adjusted(content_.showsY ? 54 : 4, line + 2, twoScales ? -54 : -8, -line - 2);
}

QPointF Plot::toScreen(double x, double y, bool ownScale) const {
  const QRectF area = chartArea();
  const Interval& scale = ownScale ? otherY_ : y_;
  return {std::lerp(area.left(), area.right(), (x - x_.low) / (x_.high - x_.low)),
          std::lerp(area.bottom(), area.top(), (y - scale.low) / (scale.high - scale.low))};
}

void Plot::paintAxes(QPainter& painter) const {
  const QRectF area = chartArea();
  const double unitWidth = painter.fontMetrics().horizontalAdvance(content_.xUnit);
  painter.fillRect(QRectF(area.bottomLeft(), QSizeF(area.width(), 1)), themed(colour::faint));
  painter.setPen(themed(colour::muted));
  painter.drawText(QRectF(0, area.bottom() + 2, area.right(), 20), Qt::AlignRight, content_.xUnit);
  for (const double tick : ticksIn(x_, static_cast<int>(area.width() / 55))) {
    const double x = toScreen(tick, 0, false).x();
    painter.fillRect(QRectF(x, area.bottom(), 1, 3), themed(colour::faint));
    if (x < 14 || x > area.right() - unitWidth - 20) continue;
    painter.drawText(QRectF(x - 40, area.bottom() + 2, 80, 20), Qt::AlignHCenter, numberText(tick, 6));
  }
  if (!content_.showsY) return;
  for (const bool own : {false, true}) {
    if (own && std::ranges::none_of(content_.curves, &Curve::ownScale)) continue;
    for (const double tick : ticksIn(own ? otherY_ : y_, static_cast<int>(area.height() / 20))) {
      const double y = toScreen(0, tick, own).y();
      if (!own) painter.fillRect(QRectF(area.left(), y, area.width(), 1), themed(colour::border, 0.6));
      painter.drawText(QRectF(own ? area.right() + 6 : 0, y - 10, 48, 20),
                       Qt::AlignVCenter | (own ? Qt::AlignLeft : Qt::AlignRight), numberText(tick, 5));
    }
  }
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  if (content_.curves.empty()) return;
  QPainter painter(this);
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  paintAxes(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF area = chartArea();
  double captionLeft = area.left();
  for (const Curve& curve : content_.curves) {
    painter.setPen(QPen(curve.colour, 1.5, Qt::SolidLine, Qt::RoundCap));
    const QString caption = curve.name + (curve.ownScale ? ", right axis" : "");
    painter.drawText(QPointF(captionLeft, painter.fontMetrics().ascent()), caption);
    captionLeft += painter.fontMetrics().horizontalAdvance(caption) + 16;
    for (std::size_t i = 1; i < curve.x.size(); ++i) {
      if (!std::isfinite(curve.y[i - 1] + curve.y[i])) continue;
      painter.drawLine(toScreen(curve.x[i - 1], curve.y[i - 1], curve.ownScale),
                       toScreen(curve.x[i], curve.y[i], curve.ownScale));
    }
  }
  if (!content_.marker || *content_.marker < x_.low || *content_.marker > x_.high) return;
  const double x = toScreen(*content_.marker, 0, false).x();
  painter.setPen(QPen(themed(colour::warning), 1));
  painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
}

void Plot::mousePressEvent(QMouseEvent* event) {
  const QRectF area = chartArea();
  if (content_.curves.empty()) return;
  Q_EMIT picked(std::lerp(x_.low, x_.high, std::clamp((event->position().x() - area.left()) / area.width(), 0.0, 1.0)));
}

}  // namespace diptych
