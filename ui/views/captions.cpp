#include "ui/views/captions.h"

#include <QPainter>

#include "core/data/colour_map.h"
#include "core/data/logarithmic.h"
#include "core/view/composite.h"
#include "ui/style/short_number.h"
#include "ui/style/swatches.h"
#include "ui/style/theme.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

constexpr double padding = 8, handleRadius = 13, swatch = 9;
constexpr int widestText = 190;
/// In a lower view a colour bar would cover the data, and the histogram has one too.
constexpr double lowestWithBars = 360;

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

/// The names of a composite's channels that are shown, with their colours.
std::vector<std::pair<QString, QColor>> channelsOf(const Legend& legend) {
  std::vector<std::pair<QString, QColor>> named;
  for (int c = 0; c < std::ssize(legend.colouring.channels); ++c) {
    const ChannelLook& channel = legend.colouring.channels[c];
    if (channel.shown) named.emplace_back(toQt(detail::channelTitle(legend.description, c)), toColour(channel.colour));
  }
  return named;
}

void paintChannels(QPainter& painter, QRectF line, const Legend& legend) {
  for (const auto& [name, colour] : channelsOf(legend)) {
    painter.fillRect(QRectF(line.left(), line.center().y() - swatch / 2, swatch, swatch), colour);
    painter.drawText(line.adjusted(swatch + padding, 0, 0, 0), Qt::AlignLeft,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, widestText));
    line.translate(0, line.height());
  }
}

void paintLegend(QPainter& painter, const Half& half, const QString& title, const Legend& legend, bool withKey) {
  const QFont plain = painter.font();
  QFont bold = plain;
  bold.setWeight(QFont::DemiBold);
  const QFontMetricsF metrics(plain);
  const QString what = quantityText(legend.description);
  const QString quantity = what == title ? "" : metrics.elidedText(what, Qt::ElideRight, widestText);
  const bool withBar = withKey && legend.colouring.method == Colouring::Method::colourMap;
  const double headHeight = title.isEmpty() && quantity.isEmpty() ? 0 : metrics.height();
  QSizeF size(QFontMetricsF(bold).horizontalAdvance(title) + (title.isEmpty() || quantity.isEmpty() ? 0 : padding) +
                  metrics.horizontalAdvance(quantity),
              headHeight);
  if (withBar) size = {std::max(size.width(), 124.0), headHeight + metrics.height() + 10};
  for (const auto& [name, colour] : withKey ? channelsOf(legend) : channelsOf({})) {
    const double width = swatch + padding + std::min<double>(metrics.horizontalAdvance(name), widestText);
    size = {std::max(size.width(), width), size.height() + metrics.height()};
  }
  if (size.isEmpty() || size.width() + 2 * (padding + captionMargin) > half.area.width()) return;
  const QRectF area = placed(size + QSizeF(2 * padding, 8), half.area,
                             Qt::AlignTop | (half.side == Side::before ? Qt::AlignLeft : Qt::AlignRight));
  const QRectF inner = area.adjusted(padding, 4, -padding, -4);

  painter.save();
  paintPlate(painter, area);
  painter.setPen(themed(colour::muted));
  painter.drawText(inner, (title.isEmpty() ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignTop, quantity);
  painter.setPen(themed(QPalette::Text));
  painter.setFont(bold);
  painter.drawText(inner, Qt::AlignLeft | Qt::AlignTop, title);
  painter.setFont(plain);
  if (withKey)
    paintChannels(painter, {inner.left(), inner.top() + headHeight, inner.width(), metrics.height()}, legend);
  if (withBar) paintColourBar(painter, inner.adjusted(0, headHeight + 4, 0, 0), legend);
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
    // A result that is shown alone needs no name.
    const bool isAlone = half.side == Side::after && halves.size() == 1 && legend.layer.empty() && !isDifference;
    const QString title =
        isAlone ? "" : sideTitle(layers, half.side) + (isDifference ? " − " + sideName(layers, Side::before) : "");
    paintLegend(painter, half, painter.fontMetrics().elidedText(title, Qt::ElideMiddle, widestText), legend,
                !repeatsBar && half.area.height() >= lowestWithBars);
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
