#include "ui/views/gestures.h"

#include <algorithm>
#include <cmath>

#include "ui/model/document.h"
#include "ui/views/slice_scene.h"

namespace diptych {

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

Drag dragWipe(Document& document, double width) {
  return [&document, width](QPointF point) {
    document.changeView([&](ViewSettings& view) { view.wipe = std::clamp(point.x() / width, 0.0, 1.0); });
  };
}

Drag dragContrast(Document& document, const SliceScene& scene, QPointF start) {
  if (!scene.frame) return {};
  const Legend& legend = scene.frame->legends[scene.halfAt(start).side];
  return [&document, start, subject = subjectOf(legend.description), range = legend.colouring.range](QPointF point) {
    if (point == start) return;
    constexpr double pixelsToDouble = 200;
    const QPointF moved = (point - start) / pixelsToDouble;
    const double reach = (range.high - range.low) / 2;
    const double middle = range.low + reach * (1 + moved.y()), newReach = reach * std::exp2(moved.x());
    document.edit([&](Edits& edits) { edits.looks[subject].range = {middle - newReach, middle + newReach}; });
  };
}

}  // namespace diptych
