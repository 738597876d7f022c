#pragma once

class QPainter;

namespace diptych {

struct SliceScene;

/// Draws what tells a slice's size, direction and meaning: on screen and in a saved figure alike.
void paintAnnotations(QPainter& painter, const SliceScene& scene);

}  // namespace diptych
