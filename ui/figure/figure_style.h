#pragma once

#include <QColor>
#include <QFont>
#include <QFontMetricsF>
#include <QPainter>
#include <functional>

// A figure does not follow the window's theme or font, so that it is the same wherever it is made.
namespace diptych {

/// Lengths in a figure are in the pixels of a usual screen, so that lines look as they do in the window.
constexpr double figureUnitsPerInch = 96;
constexpr double figureLine = 14, figureHairline = 0.7;

struct FigureColours {
  QColor paper, ink;
};

inline FigureColours figureColours(bool dark) {
  return dark ? FigureColours{Qt::black, {0xf0, 0xf0, 0xf0}} : FigureColours{Qt::white, Qt::black};
}

/// By their heights in units: 7.5, 8.25 and 10.5 points.
enum class Lettering { small = 10, usual = 11, title = 14 };

inline QFont figureFont(Lettering lettering, bool bold = false) {
  QFont font(QStringList{"Arial", "Helvetica", "Liberation Sans", "Ubuntu"});
  font.setPixelSize(static_cast<int>(lettering));
  font.setBold(bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

inline double textWidth(const QString& text, Lettering lettering, bool bold = false) {
  return QFontMetricsF(figureFont(lettering, bold)).horizontalAdvance(text);
}

/// In the pen's colour. `anchor` is the share of the text's width that lies left of `baseline`.
inline void writeText(QPainter& painter, QPointF baseline, const QString& text, Lettering lettering, double anchor = 0,
                      bool bold = false) {
  painter.setFont(figureFont(lettering, bold));
  painter.drawText(baseline - QPointF(anchor * textWidth(text, lettering, bold), 0), text);
}

/// Something that stands beside the pictures. It paints from the origin, with a hairline pen of the figure's ink.
struct FigureItem {
  QSizeF size;
  std::function<void(QPainter&)> paint;
};

}  // namespace diptych
