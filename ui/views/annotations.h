#pragma once

#include <QString>

#include "core/data/geometry.h"

class QPainter;

namespace diptych {

struct SliceScene;

/// Draws what tells a slice's size, direction and meaning: on screen and in a saved figure alike.
void paintAnnotations(QPainter& painter, const SliceScene& scene);

/// The side of a patient that a direction points to.
QString anatomicalLetter(Vec3 direction);

}  // namespace diptych
