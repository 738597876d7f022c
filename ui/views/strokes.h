#pragma once

#include <QRect>
#include <functional>
#include <vector>

class QPainter;
class QWidget;

namespace diptych {

/// One thing that a painter drew.
struct Stroke {
  std::size_t hash;  ///< Of its shape and of the painter's state.
  QRect bounds;
  bool operator==(const Stroke&) const = default;
};
using Strokes = std::vector<Stroke>;

/// What `paint` would draw on the widget. No pixel is touched.
Strokes strokesOf(const std::function<void(QPainter&)>& paint, const QWidget& widget);

/// Outside this, the two drawings have the same pixels.
QRect whereDiffer(const Strokes& one, const Strokes& other);

}  // namespace diptych
