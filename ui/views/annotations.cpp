#include "ui/views/annotations.h"

#include <QPainter>
#include <algorithm>

#include "core/data/microscopic.h"
#include "core/view/ticks.h"
#include "ui/style/scale_bar_text.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

void paintScaleBar(QPainter& painter, const SliceScene& scene) {
  const Vec3 unit = scene.grid.unitLengthAt(scene.grid.indexToWorld.inverse()(scene.camera.centre));
  // A resized picture is counted in its own pixels.
  const Affine toLengths =
      scene.grid.space == Space::pixels ? scene.grid.indexToWorld.inverse() : Affine::scaling(unit);
  const double lengthPerPixel = length(toLengths.direction(scene.camera.right));
  const double barLength = roundLength(lengthPerPixel * std::min(120.0, scene.size.width() / 5));
  const QString text = scaleBarText(scene.grid, barLength);
  const QFontMetricsF metrics(painter.font());
  const double pixels = barLength / lengthPerPixel, height = metrics.height() + 6;
  const QRectF area(captionMargin, scene.size.height() - captionMargin - height,
                    pixels + metrics.horizontalAdvance(text) + 23, height);
  paintPlate(painter, area);
  painter.setPen(QPen(themed(QPalette::Text), 1.3));
  const QPointF start(area.left() + 8, area.center().y() + 2);
  painter.drawPolyline(QPolygonF({{0, -5}, {0, 0}, {pixels, 0}, {pixels, -5}}).translated(start));
  painter.drawText(area.adjusted(0, 0, -7, 0), Qt::AlignRight | Qt::AlignVCenter, text);
}

void paintNorthArrow(QPainter& painter, const SliceScene& scene) {
  // A side that has a view to itself has the button that enlarges it in this corner.
  const Panel *before = scene.panel(Side::before), *after = scene.panel(Side::after);
  const double lift = !scene.isFigure && before != nullptr && !before->patch != !after->patch ? 28 : 0;
  const QRectF area(scene.size.width() - captionMargin - 26, scene.size.height() - captionMargin - 42 - lift, 26, 42);
  paintPlate(painter, area);
  painter.setBrush(themed(QPalette::Text));
  const QTransform turned = QTransform::fromTranslate(area.center().x(), area.top() + 13).rotate(scene.northDegrees);
  painter.drawPolygon(turned.map(QPolygonF({{0, -8}, {5.5, 8}, {0, 4}, {-5.5, 8}})));
  painter.setPen(themed(QPalette::Text));
  painter.drawText(area.adjusted(0, 0, 0, -3), Qt::AlignHCenter | Qt::AlignBottom, "N");
}

void paintLetters(QPainter& painter, const SliceScene& scene, const QRectF& all) {
  paintChip(painter, all, Qt::AlignLeft, anatomicalLetter(scene.camera.right * -1));
  paintChip(painter, all, Qt::AlignRight, anatomicalLetter(scene.camera.right));
  paintChip(painter, all, Qt::AlignTop, anatomicalLetter(scene.camera.down * -1));
  paintChip(painter, all, Qt::AlignBottom, anatomicalLetter(scene.camera.down));
}

/// Rulers along the left and the lower edge of a half, in the world's coordinates.
void paintAxes(QPainter& painter, const SliceScene& scene, const Half& half) {
  const QRectF area = half.left > 0 || !scene.wipeX ? half.area : QRectF({}, scene.size);
  const double line = painter.fontMetrics().height();
  const QRectF chart = area.adjusted(2.6 * line, 0, 0, -1.6 * line);
  const QColor backing = themed(colour::canvas, 0.9);
  painter.fillRect(QRectF(area.topLeft(), chart.bottomLeft()), backing);
  painter.fillRect(QRectF(QPointF(area.left(), chart.bottom()), area.bottomRight()), backing);
  painter.setPen(themed(colour::muted));
  for (const bool across : {true, false}) {
    const Vec3 way = across ? scene.camera.right : scene.camera.down;
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int a) { return std::abs(way[a]); });
    const QString title = scene.grid.space != Space::sinogram ? "xyz"[axis] + QString(" mm")
                          : across                            ? "µs"
                                                              : "detector";
    // The last stretch of each ruler is its title's.
    const QPointF first = across ? chart.bottomLeft() + QPointF(line, 0) : chart.topLeft() + QPointF(0, 5 * line);
    const QPointF last =
        across ? chart.bottomRight() - QPointF(4.5 * line, 0) : chart.bottomLeft() - QPointF(0, line / 2);
    const double from = scene.toWorld(half, first)[axis], to = scene.toWorld(half, last)[axis];
    for (const double tick :
         ticksIn({std::min(from, to), std::max(from, to)}, int(QLineF(first, last).length() / 38))) {
      const QPointF at = QLineF(first, last).pointAt((tick - from) / (to - from));
      painter.drawLine(at, at + (across ? QPointF(0, 4) : QPointF(-4, 0)));
      painter.drawText(
          across ? QRectF(at.x() - 40, at.y() + 5, 80, line) : QRectF(at.x() - 87, at.y() - line / 2, 80, line),
          across ? Qt::AlignHCenter : Qt::AlignRight, numberText(tick));
    }
    painter.save();
    painter.translate(across ? chart.bottomRight() + QPointF(-captionMargin, 5)
                             : area.topLeft() + QPointF(line, captionMargin));
    painter.rotate(across ? 0 : -90);
    painter.drawText(QRectF(-100, 0, 100, line), Qt::AlignRight, title);
    painter.restore();
  }
}

void paintSliceNumber(QPainter& painter, const SliceScene& scene) {
  const int axis = axisAlong(scene.grid, scene.camera.normal());
  const double index = scene.grid.indexToWorld.inverse()(scene.camera.centre)[axis];
  const QString text = QString("%1 / %2").arg(std::lround(index) + 1).arg(scene.grid.size[axis]);
  paintChip(painter, QRectF({}, scene.size).adjusted(0, 0, -28, hasAxes(scene.grid) ? -20 : 0),
            Qt::AlignBottom | Qt::AlignRight, text);
}

}  // namespace

QString anatomicalLetter(Vec3 direction) {
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int a) { return std::abs(direction[a]); });
  return QChar((direction[axis] > 0 ? "LPS" : "RAI")[axis]);
}

void paintAnnotations(QPainter& painter, const SliceScene& scene) {
  if (scene.halves.size() == 2 && scene.halves.back().left > 0) {
    painter.fillRect(QRectF(scene.halves.back().left - 1, 0, 2, scene.size.height()), themed(QPalette::Window));
  }
  if (scene.wipeX) paintWipe(painter, *scene.wipeX, scene.size.height(), !scene.isFigure);
  if (scene.grid.space == Space::ground) paintNorthArrow(painter, scene);
  if (detail::hasSidesOfBody(scene.grid)) {
    const bool areApart = scene.halves.back().left > 0;
    paintLetters(painter, scene, areApart ? scene.halves.front().area : QRectF({}, scene.size));
    if (areApart) paintLetters(painter, scene, scene.halves.back().area);
  }
  if (isVolume(scene.grid)) paintSliceNumber(painter, scene);
  std::vector<Half> clear = scene.halves;
  if (hasAxes(scene.grid)) {
    paintAxes(painter, scene, scene.halves.front());
    if (scene.halves.back().left > 0) paintAxes(painter, scene, scene.halves.back());
    clear.front().area.adjust(2.6 * painter.fontMetrics().height(), 0, 0, 0);
  } else {
    paintScaleBar(painter, scene);
  }
  if (!scene.frame || !scene.hasLegends) return;
  paintLegends(painter, clear, scene.frame->legends, scene.frame->request.compare == Compare::difference);
}

}  // namespace diptych
