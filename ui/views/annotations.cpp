#include "ui/views/annotations.h"

#include <QPainter>

#include "core/view/ticks.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/captions.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

void paintScaleBar(QPainter& painter, const SliceScene& scene) {
  const Vec3 unit = scene.grid.unitLengthAt(scene.grid.indexToWorld.inverse()(scene.camera.centre));
  const double lengthPerPixel = length(Affine::scaling(unit).direction(scene.camera.right));
  const double barLength = roundLength(lengthPerPixel * std::min(120.0, scene.size.width() / 5));
  const bool inKilometres = scene.grid.space == Space::ground && barLength >= 1000;
  const QString text =
      inKilometres ? numberText(barLength / 1000) + " km" : withUnit(numberText(barLength), scene.grid.lengthUnit());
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

/// Maps are always drawn with the north of their CRS at the top.
void paintNorthArrow(QPainter& painter, const SliceScene& scene) {
  const QRectF area(scene.size.width() - captionMargin - 26, scene.size.height() - captionMargin - 42, 26, 42);
  paintPlate(painter, area);
  painter.setBrush(themed(QPalette::Text));
  painter.drawPolygon(QPolygonF({{0, 5}, {5.5, 21}, {0, 17}, {-5.5, 21}}).translated(area.center().x(), area.top()));
  painter.setPen(themed(QPalette::Text));
  painter.drawText(area.adjusted(0, 0, 0, -3), Qt::AlignHCenter | Qt::AlignBottom, "N");
}

}  // namespace

void paintAnnotations(QPainter& painter, const SliceScene& scene) {
  if (scene.halves.size() == 2 && scene.halves.back().left > 0) {
    painter.fillRect(QRectF(scene.halves.back().left - 1, 0, 2, scene.size.height()), themed(QPalette::Window));
  }
  if (scene.wipeX) paintWipe(painter, *scene.wipeX, scene.size.height());
  if (scene.grid.space == Space::ground) paintNorthArrow(painter, scene);
  if (scene.grid.space != Space::sinogram) paintScaleBar(painter, scene);
  if (scene.frame && scene.hasLegends) paintLegends(painter, scene.halves, *scene.frame);
}

}  // namespace diptych
