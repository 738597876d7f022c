#include "ui/controls/sun_dial.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "core/data/geometry.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

constexpr int radius = 42, margin = 14;

}  // namespace

SunDial::SunDial() {
  setAccessibleName("Sun");
  setToolTip("Drag the sun: the rim is the horizon, the middle straight overhead");
  setFixedSize(2 * (radius + margin), 2 * (radius + margin));
  setCursor(Qt::PointingHandCursor);
}

void SunDial::setSun(double azimuthDegrees, double altitudeDegrees) {
  const double azimuth = azimuthDegrees * radiansPerDegree;
  const QPointF sun = QPointF(std::sin(azimuth), -std::cos(azimuth)) * radius * (1 - altitudeDegrees / 90);
  if (std::exchange(sun_, sun) != sun) update();
}

void SunDial::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(QRectF(rect()).center());
  const QColor gold = isEnabled() ? QColor(0xf5, 0xb8, 0x2e) : themed(colour::faint);
  QRadialGradient glow(sun_, radius * 1.3);
  glow.setColorAt(0, QColor(gold.red(), gold.green(), gold.blue(), 70));
  glow.setColorAt(1, QColor(gold.red(), gold.green(), gold.blue(), 0));
  painter.setPen(themed(colour::faint));
  for (const QBrush& sky : {QBrush(themed(QPalette::Base)), QBrush(glow)}) {
    painter.setBrush(sky);
    painter.drawEllipse(QPointF(), radius, radius);
  }
  painter.setBrush(Qt::NoBrush);
  painter.setPen(themed(colour::faint, 0.35));
  for (const double share : {1 / 3.0, 2 / 3.0}) painter.drawEllipse(QPointF(), radius * share, radius * share);

  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.75);
  painter.setFont(small);
  painter.setPen(themed(colour::muted));
  for (const auto& [letter, way] : {std::pair{"N", QPointF(0, -1)}, {"E", {1, 0}}, {"S", {0, 1}}, {"W", {-1, 0}}}) {
    painter.drawText(QRectF(-7, -7, 14, 14).translated(way * (radius + 8)), Qt::AlignCenter, letter);
  }
  painter.setPen(QPen(gold, 1.2));
  painter.drawLine(QPointF(), sun_);
  painter.setBrush(gold);
  painter.drawEllipse(sun_, 5.5, 5.5);
}

void SunDial::mousePressEvent(QMouseEvent* event) {
  Q_EMIT draggingChanged(true);
  mouseMoveEvent(event);
}

void SunDial::mouseMoveEvent(QMouseEvent* event) {
  const QPointF offset = event->position() - QRectF(rect()).center();
  const int azimuth = (qRound(std::atan2(offset.x(), -offset.y()) / radiansPerDegree) + 360) % 360;
  Q_EMIT moved(azimuth, std::max(qRound(90 * (1 - std::hypot(offset.x(), offset.y()) / radius)), 1));
}

void SunDial::mouseReleaseEvent(QMouseEvent* /*event*/) { Q_EMIT draggingChanged(false); }

}  // namespace diptych
