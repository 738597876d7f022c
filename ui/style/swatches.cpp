#include "ui/style/swatches.h"

#include <QPainter>

#include "core/data/label_colours.h"

namespace diptych {

QColor toColour(std::uint32_t pixel) {
  const auto [red, green, blue] = detail::bytesOfColour(pixel);
  return {red, green, blue};
}

std::uint32_t toPixel(const QColor& colour) { return qRgb(colour.blue(), colour.green(), colour.red()); }

QIcon swatchOf(const QColor& colour, bool filled) {
  QPixmap square(36, 36);
  square.fill(Qt::transparent);
  QPainter painter(&square);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour.darker(125), 3));
  painter.setBrush(filled ? QBrush(colour) : QBrush());
  painter.drawRoundedRect(2, 2, 32, 32, 7, 7);
  painter.end();
  QIcon untinted(square);
  untinted.addPixmap(square, QIcon::Selected);
  return untinted;
}

}  // namespace diptych
