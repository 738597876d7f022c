#pragma once

#include <QRectF>
#include <QTransform>
#include <memory>
#include <optional>
#include <vector>

#include "core/view/frame.h"

namespace diptych {

/// The part of a view that shows one side.
struct Half {
  Side side = Side::after;
  QRectF area;
  double left = 0;  ///< Where the camera's own left edge is.
};

/// A picture placed in a view.
struct Quad {
  std::shared_ptr<const Picture> picture;
  QTransform toView;  ///< From the picture's unit square.
  QRectF clip;
  double opacity = 1;
  bool smooth = false;
  bool operator==(const Quad&) const = default;
};

/// What one slice view shows and where, in the view's logical pixels.
struct SliceScene {
  QSizeF size;
  Camera camera;
  Grid grid;  ///< Of the data that the camera is made for.
  std::vector<Half> halves;
  std::optional<double> wipeX;
  std::shared_ptr<const Frame> frame;  ///< May be null, or of an earlier camera.
  std::size_t slice = 0;
  double labelOpacity = 0;
  bool hasLegends = true;
  bool isFigure = false;  ///< Nothing that invites the mouse is drawn.
  bool smooth = true;
  double northDegrees = 0;  ///< Clockwise from the top to true north, at the middle of the view.

  QPointF toView(const Half& half, Vec3 world) const;
  Vec3 toWorld(const Half& half, QPointF point) const;
  /// The last half that holds a point, or else the nearest.
  const Half& halfAt(QPointF point) const;
  const Panel* panel(Side side) const;
  /// From the bottom up.
  std::vector<Quad> quads() const;
};

/// True for data that is drawn between axes, which need room around it.
inline bool hasAxes(const Grid& grid) { return grid.space == Space::sinogram || grid.space == Space::scanner; }

/// Divides a view between the sides that it has.
std::vector<Half> arrangeHalves(QSizeF size, BySide<bool> sides, Compare compare, double wipe);

}  // namespace diptych
