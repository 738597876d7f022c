#include "ui/views/marks.h"

#include <QPainter>
#include <algorithm>

#include "core/workspace/measure.h"
#include "ui/style/text.h"
#include "ui/views/captions.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

// These lie on the picture, so they do not follow the theme.
constexpr QColor shadow(0, 0, 0, 110), gridColour(0x5f, 0xe0, 0xff, 170), crosshairColour(0xff, 0xd4, 0x5e);
constexpr std::array overlayColours{QColor(0xff, 0xc8, 0x3c), QColor(0x4f, 0xd8, 0xff), QColor(0xff, 0x7a, 0xc8)};

QPolygonF onScreen(const SliceScene& scene, const Half& half, const std::vector<Vec3>& points) {
  QPolygonF polygon;
  for (const Vec3 point : points) polygon << scene.toView(half, point);
  return polygon;
}

void strokeWithShadow(QPainter& painter, const QPolygonF& line, const QColor& color) {
  for (const QPen& pen : {QPen(shadow, 3), QPen(color, 1.5)}) {
    painter.setPen(pen);
    painter.drawPolyline(line);
  }
}

/// The one that runs most nearly into the screen comes last.
std::array<Vec3, 3> edgesOf(const Overlay& box, Vec3 normal) {
  const Vec3 corner = box.points[0];
  std::array edges{box.points[1] - corner, box.points[2] - corner, box.points[3] - corner};
  std::ranges::sort(edges, {},
                    [&](Vec3 edge) { return length(edge) > 0 ? std::abs(dot(edge, normal)) / length(edge) : 2; });
  return edges;
}

void paintBox(QPainter& painter, const SliceScene& scene, const Half& half, const Overlay& box, QColor color) {
  const Vec3 normal = scene.camera.normal();
  const double depth = dot(scene.camera.centre - box.points[0], normal) / dot(edgesOf(box, normal)[2], normal);
  const bool missed = isVolume(scene.grid) && !(depth >= 0 && depth <= 1);
  const QPolygonF outline = outlineOfBox(scene, half, box);
  if (missed) {
    color.setAlpha(130);
    painter.setPen(QPen(color, 1, Qt::DotLine));
    return painter.drawPolyline(outline);
  }
  strokeWithShadow(painter, outline, color);
  paintTag(painter, outline.boundingRect().topLeft() + QPointF(0, -5), toQt(box.label), color);
}

}  // namespace

void inEachHalf(QPainter& painter, const SliceScene& scene, const std::function<void(const Half&)>& paint) {
  for (const Half& half : scene.halves) {
    painter.save();
    painter.setClipRect(half.area, Qt::IntersectClip);
    paint(half);
    painter.restore();
  }
}

bool isNear(QPointF point, QPointF other) {
  constexpr double reach = 6;
  return QLineF(point, other).length() <= reach;
}

bool isNear(QPointF point, const QPolygonF& line) {
  const auto isOnEdge = [point](QPointF from, QPointF to) {
    const double along = QPointF::dotProduct(point - from, to - from) / QPointF::dotProduct(to - from, to - from);
    return isNear(point, from + (to - from) * std::clamp(along, 0.0, 1.0));
  };
  return std::ranges::adjacent_find(line, isOnEdge) != line.end();
}

void paintHandles(QPainter& painter, const QPolygonF& points) {
  painter.setPen(shadow);
  painter.setBrush(Qt::white);
  for (const QPointF handle : points) painter.drawEllipse(handle, 3.5, 3.5);
}

QPolygonF outlineOfBox(const SliceScene& scene, const Half& half, const Overlay& box) {
  const Vec3 corner = box.points[0];
  const auto [across, down, deep] = edgesOf(box, scene.camera.normal());
  return onScreen(scene, half, {corner, corner + across, corner + across + down, corner + down, corner});
}

void paintDeformedGrid(QPainter& painter, const SliceScene& scene) {
  inEachHalf(painter, scene, [&](const Half& half) {
    const Panel* panel = scene.panel(half.side);
    if (panel == nullptr) return;
    QList<QLineF> lines;
    for (const auto& [from, to] : panel->grid) lines.append({scene.toView(half, from), scene.toView(half, to)});
    for (const auto& [color, offset] : {std::pair(shadow, 1), {gridColour, -1}}) {
      painter.translate(offset, offset);
      painter.setPen(QPen(color, 1, Qt::SolidLine, Qt::FlatCap));
      painter.drawLines(lines);
    }
  });
}

void paintOverlays(QPainter& painter, const SliceScene& scene, const std::vector<Overlay>& overlays) {
  inEachHalf(painter, scene, [&](const Half& half) {
    for (std::size_t i = 0; i < overlays.size(); ++i) {
      const Overlay& overlay = overlays[i];
      // Under a wipe the two sides are one picture.
      if (overlay.side != half.side && !scene.wipeX) continue;
      const QColor color = overlayColours[i % overlayColours.size()];
      switch (overlay.shape) {
        case Overlay::Shape::box: paintBox(painter, scene, half, overlay, color); break;
        case Overlay::Shape::polyline: strokeWithShadow(painter, onScreen(scene, half, overlay.points), color); break;
        case Overlay::Shape::points:
          painter.setPen(QPen(color, 3, Qt::SolidLine, Qt::RoundCap));
          painter.drawPoints(onScreen(scene, half, overlay.points));
      }
    }
  });
}

void paintCrosshair(QPainter& painter, const SliceScene& scene, Vec3 position) {
  inEachHalf(painter, scene, [&](const Half& half) {
    const QPointF centre = QPointF(scene.toView(half, position).toPoint()) + QPointF(0.5, 0.5);
    for (const QPointF way : {QPointF(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      strokeWithShadow(painter, QPolygonF({centre + way * 6, centre + way * 22}), crosshairColour);
    }
  });
}

void paintMarks(QPainter& painter, const SliceScene& scene, const std::vector<Mark>& marks,
                std::optional<std::size_t> selected) {
  inEachHalf(painter, scene, [&](const Half& half) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (!liesIn(marks[i], scene)) continue;
      const QPolygonF outline = onScreen(scene, half, outlineOf(marks[i]));
      strokeWithShadow(painter, outline, markColour(i));
      const QPointF top =
          *std::ranges::min_element(outline, {}, [](QPointF point) { return point.y() + point.x() / 100; });
      paintTag(painter, top + QPointF(0, -8), toQt(marks[i].name), markColour(i));
      if (i == selected) paintHandles(painter, onScreen(scene, half, marks[i].points));
    }
  });
}

bool liesIn(const Mark& mark, const SliceScene& scene) {
  if (!isVolume(scene.grid)) return true;
  const Vec3 normal = scene.camera.normal();
  const double thickness = std::abs(dot(scene.grid.indexToWorld.axes[axisAlong(scene.grid, normal)], normal));
  return std::ranges::all_of(
      mark.points, [&](Vec3 point) { return std::abs(dot(point - scene.camera.centre, normal)) < thickness / 2; });
}

QColor markColour(std::size_t index) {
  constexpr std::array<QRgb, 6> colours{0xffb020, 0x2cc4f5, 0xff6fb5, 0x62d45a, 0xb592ff, 0xff7a52};
  return colours[index % colours.size()];
}

}  // namespace diptych
