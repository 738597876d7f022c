#pragma once

#include <QPolygonF>
#include <functional>
#include <optional>
#include <vector>

#include "core/workspace/workspace.h"

class QColor;
class QPainter;

// Lines that lie in the world, drawn over a slice.
namespace diptych {

struct Half;
struct SliceScene;

/// With the painter confined to each in turn.
void inEachHalf(QPainter& painter, const SliceScene& scene, const std::function<void(const Half&)>& paint);

/// Near enough for the mouse to take hold of it.
bool isNear(QPointF point, QPointF other);
bool isNear(QPointF point, const QPolygonF& line);
void paintHandles(QPainter& painter, const QPolygonF& points);
/// Its four corners as the slice sees them, and the first again.
QPolygonF outlineOfBox(const SliceScene& scene, const Half& half, const Overlay& box);

void paintDeformedGrid(QPainter& painter, const SliceScene& scene);
/// Each on its own side. A box is drawn fainter where the slice misses it.
void paintOverlays(QPainter& painter, const SliceScene& scene, const std::vector<Overlay>& overlays);
void paintCrosshair(QPainter& painter, const SliceScene& scene, Vec3 position);
/// With their names, and with handles on the selected one.
void paintMarks(QPainter& painter, const SliceScene& scene, const std::vector<Mark>& marks,
                std::optional<std::size_t> selected);

/// True if a mark was drawn on the slice in view.
bool liesIn(const Mark& mark, const SliceScene& scene);
QColor markColour(std::size_t index);

}  // namespace diptych
