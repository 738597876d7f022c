#pragma once

#include <optional>

#include "core/data/geometry.h"
#include "ui/views/gestures.h"

class QPainter;

namespace diptych {

/// The places that steps take, in a view of the ground.
class Pins {
 public:
  /// Each gives nothing where the other has no counterpart in the view.
  struct Projection {
    std::function<std::optional<QPointF>(Vec3)> toView;
    std::function<std::optional<Vec3>(QPointF)> toWorld;
  };

  Pins(Document& document, Projection projection) : document_(document), projection_(std::move(projection)) {}

  void paint(QPainter& painter) const;
  /// Nothing unless a pin is at `start`.
  Drag drag(QPointF start) const;
  /// Moves the last pin there, if there is one, and if the mouse has hardly moved since it was pressed.
  void click(QPointF pressed, QPointF released) const;

 private:
  Document& document_;
  Projection projection_;
};

}  // namespace diptych
