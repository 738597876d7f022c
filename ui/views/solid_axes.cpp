#include "ui/views/solid_axes.h"

#include <QPainter>

#include "core/data/microscopic.h"
#include "core/workspace/workspace.h"

namespace diptych {

EyeAxes eyeAxesOf(const Orbit& orbit) {
  const Affine turn = Affine::rotation(2, orbit.azimuthDegrees) * Affine::rotation(0, -orbit.altitudeDegrees);
  return {turn.direction({0, -1, 0}), turn.direction({1, 0, 0}), turn.direction({0, 0, 1})};
}

QString axisLettersOf(const Grid& grid) {
  if (grid.space == Space::ground) return "EN";
  return detail::hasSidesOfBody(grid) ? "LPS" : "xyz";
}

void paintSolidAxes(QPainter& painter, QPointF centre, double arm, const Orbit& orbit, const Grid& grid) {
  constexpr double shortestShown = 0.2;
  const QString letters = axisLettersOf(grid);
  const EyeAxes axes = eyeAxesOf(orbit);
  for (int axis = 0; axis < letters.size(); ++axis) {
    const QPointF way(axes.right[axis], -axes.up[axis]);
    const double length = std::hypot(way.x(), way.y());
    if (length < shortestShown) continue;
    painter.drawLine(centre, centre + way * arm);
    painter.drawText(QRectF(-8, -8, 16, 16).translated(centre + way * (arm + 0.45 * arm / length)), Qt::AlignCenter,
                     letters[axis]);
  }
}

}  // namespace diptych
