#pragma once

#include <QPointF>
#include <QString>

#include "core/data/grid.h"

class QPainter;

namespace diptych {

struct Orbit;

/// The directions of a 3D view in the world, each of length 1.
struct EyeAxes {
  Vec3 towardsEye, right, up;
};

/// At no azimuth the eye is on the -y side: south of a map, and in front of a patient.
EyeAxes eyeAxesOf(const Orbit& orbit);

/// One letter for each axis that is drawn.
QString axisLettersOf(const Grid& grid);

/// In the painter's pen and font.
void paintSolidAxes(QPainter& painter, QPointF centre, double arm, const Orbit& orbit, const Grid& grid);

}  // namespace diptych
