#include "ui/views/gestures.h"

#include <QKeyEvent>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "ui/model/document.h"
#include "ui/views/slice_scene.h"

namespace diptych {

double zoomFactorOf(const QWheelEvent& event) { return std::pow(1.25, event.angleDelta().y() / 120.0); }

QPointF arrowOf(const QKeyEvent& event) {
  const int key = event.key();
  return QPoint((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
}

QPointF arrowStepOf(const QKeyEvent& event) {
  constexpr double pixelsPerPress = 40;
  return arrowOf(event) * pixelsPerPress;
}

void frameWith(Document& document, const std::string& pane, const Camera& camera) {
  document.changeView([&](ViewSettings& view) { view.framings[pane] = {camera.centre, length(camera.right)}; });
}

Drag dragPan(Document& document, const std::string& pane, const SliceScene& scene, QPointF start) {
  return [&document, pane, start, camera = scene.camera](QPointF point) {
    if (point == start) return;
    Camera moved = camera;
    moved.centre = camera.centre - camera.right * (point - start).x() - camera.down * (point - start).y();
    frameWith(document, pane, moved);
  };
}

Drag dragCrosshair(Document& document, const SliceScene& scene, QPointF start) {
  return [&document, scene, half = scene.halfAt(start)](QPointF point) {
    document.changeView([&](ViewSettings& view) { view.crosshair = scene.toWorld(half, point); });
  };
}

Drag dragWipe(Document& document, double width) {
  return [&document, width](QPointF point) {
    document.changeView([&](ViewSettings& view) { view.wipe = std::clamp(point.x() / width, 0.0, 1.0); });
  };
}

Drag dragContrast(Document& document, const SliceScene& scene, QPointF start) {
  if (!scene.frame) return {};
  const Legend& legend = scene.frame->legends[scene.halfAt(start).side];
  return [&document, start, subject = legend.subject, colouring = legend.colouring](QPointF point) {
    if (point == start) return;
    constexpr double pixelsToDouble = 200;
    const QPointF moved = (point - start) / pixelsToDouble;
    const auto adjusted = [&](Interval range) {
      const double reach = (range.high - range.low) / 2;
      const double middle = range.low + reach * (1 + moved.y()), newReach = reach * std::exp2(moved.x());
      return Interval{middle - newReach, middle + newReach};
    };
    document.edit([&](Edits& edits) {
      Look& look = edits.looks[subject];
      if (colouring.channels.empty()) look.range = adjusted(colouring.range);
      for (int c = 0; c < std::ssize(colouring.channels); ++c) {
        look.channels[c] = colouring.channels[c];
        look.channels[c].range = adjusted(colouring.channels[c].range.value_or(colouring.range));
      }
    });
  };
}

}  // namespace diptych
