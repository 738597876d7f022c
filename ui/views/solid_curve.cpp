#include "ui/views/solid_curve.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/style/short_number.h"
#include "ui/style/theme.h"
#include "ui/views/gestures.h"

namespace diptych {

CurveEditor::CurveEditor() {
  setAccessibleName("Opacity curve");
  setToolTip(
      plainTip("The opacity across the contrast's range, over the histogram of a slice.\n"
               "Drag a corner, click to add one, right-click to remove one.\n"
               "Space picks the next, and the arrows and Delete change it."));
  setFocusPolicy(Qt::StrongFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setMouseTracking(true);
  setMinimumSize(120, 70);
}

void CurveEditor::setCurve(const detail::OpacityCurve& curve, const Legend& legend) {
  constexpr int bins = 64;
  const detail::Density density(legend);
  const bool isMapped = legend.colouring.method == Colouring::Method::colourMap;
  curve_ = curve;
  chosen_ = std::min(chosen_, curve.size() - 1);
  histogram_ = isMapped ? detail::densityHistogram(legend, bins) : std::vector<double>();
  lowest_ = isMapped ? shortNumberText(density.ends().low) : "dark";
  highest_ = isMapped ? (density.ignoresSign() ? "±" : "") + shortNumberText(density.ends().high) : "bright";
  update();
}

QRectF CurveEditor::chart() const { return QRectF(rect()).adjusted(5, 5, -5, -fontMetrics().height() - 1); }

// Heights go by the square root, since the faintest opacities add up along a ray and so matter most.
QPointF CurveEditor::pointOf(SolidLook::Opacity corner) const {
  return chart().bottomLeft() + QPointF(corner.at * chart().width(), -std::sqrt(corner.opacity) * chart().height());
}

std::optional<std::size_t> CurveEditor::cornerAt(QPointF point) const {
  constexpr double reach = 9;
  const auto distance = [&](SolidLook::Opacity corner) { return QLineF(pointOf(corner), point).length(); };
  const auto nearest = std::ranges::min_element(curve_, {}, distance);
  if (nearest == curve_.end() || distance(*nearest) > reach) return std::nullopt;
  return nearest - curve_.begin();
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF area = chart();
  painter.fillRect(area, themed(colour::card));
  const double tallest = histogram_.empty() ? 0 : std::ranges::max(histogram_);
  QPolygonF outline{area.bottomLeft()};
  for (std::size_t bin = 0; bin < histogram_.size() && tallest > 0; ++bin) {
    for (const double edge : {bin, bin + 1}) outline << pointOf({edge / histogram_.size(), histogram_[bin] / tallest});
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(themed(colour::muted, 0.35));
  painter.drawPolygon(outline << area.bottomRight());

  QPolygonF line;
  for (const SolidLook::Opacity corner : curve_) line << pointOf(corner);
  painter.setPen(QPen(themed(colour::accent), 1.5));
  painter.drawPolyline(line);
  for (qsizetype i = 0; i < line.size(); ++i) {
    painter.setBrush(themed(hasFocus() && i == static_cast<qsizetype>(chosen_) ? colour::accent : QPalette::Window));
    painter.drawEllipse(line[i], 3.5, 3.5);
  }
  const QRectF foot(area.bottomLeft() + QPointF(0, 2), QPointF(area.right(), height()));
  painter.setPen(themed(colour::muted));
  painter.drawText(foot, Qt::AlignLeft, lowest_);
  painter.drawText(foot, Qt::AlignHCenter, "Opacity");
  painter.drawText(foot, Qt::AlignRight, highest_);
}

/// The first and the last corner stay at the ends, and the others between their neighbours.
void CurveEditor::moveCorner(QPointF point) {
  SolidLook::Opacity& corner = curve_[chosen_];
  corner.opacity = std::pow(std::clamp((chart().bottom() - point.y()) / chart().height(), 0.0, 1.0), 2);
  if (chosen_ > 0 && chosen_ + 1 < curve_.size()) {
    constexpr double leastGap = 1e-3;
    const double at = (point.x() - chart().left()) / chart().width();
    corner.at = std::max(std::min(at, curve_[chosen_ + 1].at - leastGap), curve_[chosen_ - 1].at + leastGap);
  }
  Q_EMIT edited(curve_);
}

void CurveEditor::removeCorner() {
  if (chosen_ == 0 || chosen_ + 1 == curve_.size()) return;
  curve_.erase(curve_.begin() + static_cast<std::ptrdiff_t>(chosen_));
  Q_EMIT edited(curve_);
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  const std::optional<std::size_t> held = cornerAt(event->position());
  if (held) chosen_ = *held;
  if (held && event->button() == Qt::RightButton) return removeCorner();
  if (event->button() != Qt::LeftButton || curve_.size() < 2) return;
  dragging_ = true;
  Q_EMIT draggingChanged(true);
  if (held) return;
  const auto next = std::find_if(curve_.begin() + 1, curve_.end() - 1, [&](SolidLook::Opacity corner) {
    return pointOf(corner).x() > event->position().x();
  });
  chosen_ = next - curve_.begin();
  curve_.insert(next, SolidLook::Opacity{});
  moveCorner(event->position());
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
  if (dragging_) return moveCorner(event->position());
  setCursor(cornerAt(event->position()) ? Qt::OpenHandCursor : Qt::CrossCursor);
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (std::exchange(dragging_, false)) Q_EMIT draggingChanged(false);
}

void CurveEditor::keyPressEvent(QKeyEvent* event) {
  constexpr double pixelsPerPress = 3;
  if (curve_.empty()) return QWidget::keyPressEvent(event);
  if (event->key() == Qt::Key_Delete) return removeCorner();
  if (!arrowOf(*event).isNull()) return moveCorner(pointOf(curve_[chosen_]) + arrowOf(*event) * pixelsPerPress);
  if (event->key() != Qt::Key_Space) return QWidget::keyPressEvent(event);
  chosen_ = (chosen_ + 1) % curve_.size();
  update();
}

}  // namespace diptych
