#include "ui/views/contour_lines.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>

#include "core/data/contours.h"
#include "ui/style/text.h"
#include "ui/views/captions.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

// These lie on the picture, so they do not follow the theme. A map's brown shows on light and on dark shading.
constexpr QColor minorColour(0xa8, 0x55, 0x1a, 190), majorColour(0x8a, 0x3a, 0x08), halo(255, 250, 240, 225);
constexpr double captionsApartPixels = 130, sameLineApartPixels = 320;

struct Caption {
  QPointF centre;
  double degrees = 0;
  QString text;
};

/// Puts a line's height on it wherever it runs straight for long enough, clear of the other captions.
void placeCaptions(const QPolygonF& line, const QString& text, double width, const QRectF& within,
                   std::vector<Caption>& captions) {
  constexpr double leastStraightness = 0.7;
  double stretch = 0, sinceLast = sameLineApartPixels;
  for (qsizetype start = 0, end = 1; end < line.size(); ++end) {
    stretch += QLineF(line[end - 1], line[end]).length();
    if (stretch < width) continue;
    const QLineF chord(line[start], line[end]);
    const auto isNear = [&](const Caption& other) {
      return QLineF(other.centre, chord.center()).length() < captionsApartPixels;
    };
    sinceLast += stretch;
    if (sinceLast >= sameLineApartPixels && chord.length() > leastStraightness * stretch &&
        within.contains(chord.center()) && std::ranges::none_of(captions, isNear)) {
      captions.push_back({chord.center(), std::remainder(-chord.angle(), 180), text});
      sinceLast = 0;
    }
    start = end;
    stretch = 0;
  }
}

void paintCaption(QPainter& painter, const Caption& caption, bool isFigure) {
  const QFontMetricsF metrics(painter.font());
  QPainterPath letters;
  const QPointF start(-metrics.horizontalAdvance(caption.text) / 2, metrics.capHeight() / 2);
  letters.addText(start, painter.font(), caption.text);
  painter.save();
  painter.translate(caption.centre);
  painter.rotate(caption.degrees);
  painter.strokePath(letters, QPen(halo, isFigure ? 2 : 3.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.setPen(majorColour.darker(130));
  isFigure ? painter.drawText(start, caption.text) : painter.fillPath(letters, painter.pen().brush());
  painter.restore();
}

void paintLine(QPainter& painter, const QPolygonF& line, bool isMajor, bool isFigure) {
  const QColor colour = isMajor ? majorColour : minorColour;
  if (isFigure) {
    painter.setPen(printedContourPen(isMajor));
    return painter.drawPolyline(line);
  }
  // Qt draws hairlines many times as fast as any other, so a heavy line is three of them.
  painter.setPen(QPen(colour, 0));
  painter.drawPolyline(line);
  if (!isMajor) return;
  painter.drawPolyline(line.translated(0.6, 0));
  painter.drawPolyline(line.translated(0, 0.6));
}

void paintHalf(QPainter& painter, const SliceScene& scene, const Half& half, const detail::Contours& contours) {
  const QPointF origin = scene.toView(half, scene.camera.centre);
  const Vec3 right = scene.camera.right * (1 / dot(scene.camera.right, scene.camera.right));
  const Vec3 down = scene.camera.down * (1 / dot(scene.camera.down, scene.camera.down));
  const QFontMetricsF metrics(painter.font());
  const double inset = 2 * metrics.height();
  std::vector<Caption> captions;
  for (const detail::ContourLine& line : contours.lines) {
    QPolygonF onScreen(std::ssize(line.points));
    std::ranges::transform(line.points, onScreen.begin(), [&](Vec3 point) {
      return origin + QPointF(dot(point - scene.camera.centre, right), dot(point - scene.camera.centre, down));
    });
    if (!onScreen.boundingRect().adjusted(-1, -1, 1, 1).intersects(half.area)) continue;
    paintLine(painter, onScreen, line.major, scene.isFigure);
    if (!line.major && !contours.isThinned) continue;
    const QString text = numberText(line.height, 7);
    placeCaptions(onScreen, text, metrics.horizontalAdvance(text) + 6, half.area.adjusted(inset, inset, -inset, -inset),
                  captions);
  }
  for (const Caption& caption : captions) paintCaption(painter, caption, scene.isFigure);
}

}  // namespace

QPen printedContourPen(bool isMajor) {
  return {isMajor ? majorColour : minorColour, isMajor ? 0.8 : 0.4, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin};
}

void paintContours(QPainter& painter, const SliceScene& scene) {
  if (!scene.frame) return;
  for (const Half& half : scene.halves) {
    const auto& contours = scene.frame->legends[half.side].description.contours;
    if (!contours) continue;
    painter.save();
    painter.setClipRect(half.area, Qt::IntersectClip);
    QFont small = painter.font();
    if (scene.isFigure) small.setPixelSize(small.pixelSize() - 1);
    if (!scene.isFigure) small.setPointSizeF(0.9 * QFontInfo(small).pointSizeF());
    painter.setFont(small);
    paintHalf(painter, scene, half, *contours);
    painter.restore();
    if (scene.isFigure) continue;  // Its legend says this.
    const QString interval = withUnit(numberText(contours->levels.interval, 7), contours->unit);
    // Left of the north arrow.
    paintChip(painter, half.area.adjusted(0, 0, -32, 0), Qt::AlignBottom | Qt::AlignRight,
              "Contours every " + interval + (contours->isThinned ? " at this zoom" : ""));
  }
}

}  // namespace diptych
