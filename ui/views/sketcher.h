#pragma once

#include <vector>

#include "core/workspace/workspace.h"
#include "ui/views/gestures.h"

class QPainter;

namespace diptych {

struct Workbench;

/// Turns the mouse in one slice view into marks: it draws new ones with the current tool, and reshapes old ones.
class Sketcher {
 public:
  explicit Sketcher(Workbench& workbench) : workbench_(workbench) {}

  /// With a tool that draws. A polygon takes a press for each corner, and one on its first or last corner to close it.
  Drag draw(const SliceScene& scene, QPointF start);
  /// Nothing unless a mark's handle or edge is at `start`.
  Drag reshape(const SliceScene& scene, QPointF start);
  void abandon() { corners_.clear(); }
  /// Draws the polygon that is not yet closed.
  void paint(QPainter& painter, const SliceScene& scene) const;

 private:
  void addCorner(const SliceScene& scene, QPointF point);
  /// Adds the mark at `index` or replaces it, and selects it.
  void put(std::size_t index, Mark::Shape shape, const std::vector<Vec3>& points);

  Workbench& workbench_;
  std::vector<Vec3> corners_;
};

}  // namespace diptych
