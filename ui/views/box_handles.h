#pragma once

#include "ui/views/gestures.h"

class QPainter;

// Drawing, reshaping and moving the box of a step such as a crop.

namespace diptych {

/// Sets the box of the step at `index`; across the slice the box keeps the extent that it had.
Drag dragBox(Document& document, std::size_t index, const SliceScene& scene, QPointF start);
/// Nothing unless a corner or an edge of such a box is at `start`.
Drag reshapeBox(Document& document, const SliceScene& scene, QPointF start);

void paintBoxHandles(QPainter& painter, const Document& document, const SliceScene& scene);

}  // namespace diptych
