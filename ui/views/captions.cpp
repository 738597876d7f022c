#include "ui/views/captions.h"

#include <QPainter>

#include "core/data/colour_map.h"
#include "core/data/logarithmic.h"
#include "ui/style/short_number.h"
#include "ui/style/theme.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

constexpr double padding = 8, handleRadius = 13;
constexpr int widestText = 190;

QRectF placed(QSizeF size, const QRectF& within, Qt::Alignment where) {
  const QRectF room = within.adjusted(captionMargin, captionMargin, -captionMargin, -captionMargin);
  QRectF area({}, size);
  area.moveCenter(room.center());
  if (where & Qt::AlignLeft) area.moveLeft(room.left());
  if (where & Qt::AlignRight) area.moveRight(room.right());
  if (where & Qt::AlignTop) area.moveTop(room.top());
  if (where & Qt::AlignBottom) area.moveBottom(room.bottom());
  return area;
}

/// Below the middle, where a volume's crosshair starts.
QPointF wipeHandle(double x, double height) { return {x, height * 0.72}; }

void paintColourBar(QPainter& painter, const QRectF& area, const Legend& legend) {
  const Colouring& colouring = legend.colouring;
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(QRectF(area.topLeft(), QSizeF(area.width(), 6)), colourStrip(colouring.colourMap));
  QFont small = painter.font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  painter.setPen(themed(colour::muted));
  painter.drawText(area, Qt::AlignLeft | Qt::AlignBottom, shortNumberText(colouring.range.low));
  painter.drawText(area, Qt::AlignRight | Qt::AlignBottom, shortNumberText(colouring.range.high));
  if (detail::isLogarithmic(legend.description, colouring.range))
    painter.drawText(area, Qt::AlignHCenter | Qt::AlignBottom, "log");
}

void paintLegend(QPainter& painter, const Half& half, const QString& title, const Legend& legend, bool withBar) {
  const QFont plain = painter.font();
  QFont bold = plain;
  bold.setWeight(QFont::DemiBold);
  const QFontMetricsF metrics(plain);
  const QString what = quantityText(legend.description);
  const QString quantity = what == title ? "" : metrics.elidedText(what, Qt::ElideRight, widestText);
  const double textWidth = QFontMetricsF(bold).horizontalAdvance(title) +
                           (quantity.isEmpty() ? 0 : padding + metrics.horizontalAdvance(quantity));
  const double barHeight = withBar ? metrics.height() + 10 : 0;
  const QSizeF size(std::max(textWidth, withBar ? 124.0 : 0) + 2 * padding, metrics.height() + 8 + barHeight);
  if (size.width() + 2 * captionMargin > half.area.width()) return;
  const QRectF area =
      placed(size, half.area, Qt::AlignTop | (half.side == Side::before ? Qt::AlignLeft : Qt::AlignRight));
  const QRectF inner = area.adjusted(padding, 4, -padding, -4);

  painter.save();
  paintPlate(painter, area);
  painter.setPen(themed(colour::muted));
  painter.drawText(inner, Qt::AlignRight | Qt::AlignTop, quantity);
  painter.setPen(themed(QPalette::Text));
  painter.setFont(bold);
  painter.drawText(inner, Qt::AlignLeft | Qt::AlignTop, title);
  painter.setFont(plain);
  if (withBar) paintColourBar(painter, inner.adjusted(0, metrics.height() + 4, 0, 0), legend);
  painter.restore();
}

}  // namespace

void paintPlate(QPainter& painter, const QRectF& area) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(themed(QPalette::Window, 0.88));
  painter.drawRoundedRect(area, 5, 5);
}

void paintChip(QPainter& painter, const QRectF& within, Qt::Alignment where, const QString& text) {
  const QFontMetricsF metrics(painter.font());
  const QRectF area = placed({metrics.horizontalAdvance(text) + 12, metrics.height() + 4}, within, where);
  paintPlate(painter, area);
  painter.setPen(themed(QPalette::Text));
  painter.drawText(area, Qt::AlignCenter, text);
}

void paintStatus(QPainter& painter, const QRectF& view, const QString& text, int line) {
  const double lineHeight = painter.fontMetrics().height() + 10;
  paintChip(painter, view.adjusted(0, 0, 0, -(line + 1) * lineHeight), Qt::AlignBottom, text);
}

void paintTag(QPainter& painter, QPointF baseline, const QString& text, const QColor& color) {
  if (text.isEmpty()) return;
  const QFontMetricsF metrics(painter.font());
  // A mark at the very top of a view keeps its name in sight.
  if (baseline.y() > -metrics.height()) baseline.setY(std::max(baseline.y(), metrics.ascent() + 1));
  const QRectF area(baseline - QPointF(0, metrics.ascent()),
                    QSizeF(metrics.horizontalAdvance(text) + 8, metrics.height()));
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(20, 22, 26, 200));
  painter.drawRoundedRect(area, 3, 3);
  painter.setPen(color);
  painter.drawText(area, Qt::AlignCenter, text);
}

void paintLegends(QPainter& painter, const std::vector<Half>& halves, const BySide<Legend>& legends,
                  bool ofDifference) {
  const BySide<std::string> layers{legends.before.layer, legends.after.layer};
  for (const Half& half : halves) {
    const Legend& legend = legends[half.side];
    const bool isDifference = half.side == Side::after && ofDifference;
    const bool repeatsBar = half.side == Side::before && halves.size() > 1 && shareLook(legends);
    const QString title = sideTitle(layers, half.side) + (isDifference ? " − " + sideName(layers, Side::before) : "");
    paintLegend(painter, half, painter.fontMetrics().elidedText(title, Qt::ElideMiddle, widestText), legend,
                legend.colouring.method == Colouring::Method::colourMap && !repeatsBar);
  }
}

void paintWipe(QPainter& painter, double x, double height, bool withHandle) {
  const QPointF centre = wipeHandle(x, height);
  const QColor shadow(0, 0, 0, 70), ink(0x30, 0x34, 0x3b);
  painter.fillRect(QRectF(x - 2, 0, 4, height), shadow);
  painter.fillRect(QRectF(x - 1, 0, 2, height), Qt::white);
  if (!withHandle) return;
  painter.setPen(QPen(shadow, 1));
  painter.setBrush(Qt::white);
  painter.drawEllipse(centre, handleRadius, handleRadius);
  painter.setPen(QPen(ink, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const double way : {-1, 1}) {
    painter.drawPolyline(QPolygonF({{3 * way, -4}, {7 * way, 0}, {3 * way, 4}}).translated(centre));
  }
}

bool isOnWipe(QPointF point, double x, double height) {
  return std::abs(point.x() - x) <= 5 || QLineF(point, wipeHandle(x, height)).length() <= handleRadius + 2;
}

QImage colourStrip(const std::string& colourMap) {
  const ColourTable& table = findColourMap(colourMap).table;
  return {reinterpret_cast<const uchar*>(table.data()), static_cast<int>(table.size()), 1, QImage::Format_RGBA8888};
}

}  // namespace diptych
