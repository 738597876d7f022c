#include "ui/views/gestures.h"

#include <QKeyEvent>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/steps/step_type.h"
#include "ui/model/document.h"
#include "ui/views/slice_scene.h"

namespace diptych {

namespace {

/// The number that a vector parameter has on one axis, if it has a plain one.
std::optional<double> componentOf(const Step& step, const std::string& name, std::size_t axis) {
  const std::vector<std::string> parts = split(step.values.contains(name) ? step.values.at(name) : "", ",");
  return axis < parts.size() ? toNumber(parts[axis]) : std::nullopt;
}

void setBox(Step& step, const Description& input, Vec3 corner, Vec3 opposite, int depth) {
  const std::vector<Parameter>& parameters = findStepType(step.op).parameters;
  const auto start = std::ranges::find(parameters, Role::boxStart, &Parameter::role);
  const auto size = std::ranges::find(parameters, Role::boxSize, &Parameter::role);
  std::vector<std::string> starts, sizes;
  for (int axis = 0; axis < input.dimensions(); ++axis) {
    const double cells = input.grid.size[axis];
    const auto edge = [&](double index) { return std::clamp(std::round(index + 0.5), 0.0, cells); };
    double low = std::min(edge(std::min(corner[axis], opposite[axis])), cells - 1);
    double extent = std::max(edge(std::max(corner[axis], opposite[axis])) - low, 1.0);
    if (axis == depth) {
      extent = std::min(componentOf(step, size->name, axis).value_or(cells), cells);
      // It moves across only if it would miss the slice, so that one view can refine what another drew.
      low = componentOf(step, start->name, axis).value_or(-extent);
      const double slice = std::round(corner[axis]);
      if (slice < low || slice >= low + extent) low = std::clamp(std::round(slice - extent / 2), 0.0, cells - extent);
    }
    starts.push_back(std::to_string(std::llround(low)));
    sizes.push_back(std::to_string(std::llround(extent)));
  }
  // Vectors that the step can do without are other ways to say where the box is, and would contradict this one.
  for (const Parameter& parameter : parameters) {
    if (parameter.isVector() && !tellingValues(findStepType(step.op), input).contains(parameter.name))
      step.values.erase(parameter.name);
  }
  step.values[start->name] = join(starts, ",");
  step.values[size->name] = join(sizes, ",");
}

}  // namespace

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

Drag dragBox(Document& document, std::size_t index, const SliceScene& scene, QPointF start) {
  const Description input = document.outline().steps[index].input;
  const Affine toIndex = input.grid.indexToWorld.inverse();
  return [=, &document, half = scene.halfAt(start)](QPointF point) {
    if ((point - start).manhattanLength() < 4) return;
    document.edit([&](Edits& edits) {
      setBox(edits.recipe.steps[index], input, toIndex(scene.toWorld(half, start)), toIndex(scene.toWorld(half, point)),
             axisAlong(input.grid, scene.camera.normal()));
    });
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
  return [&document, start, subject = legend.subject, range = legend.colouring.range](QPointF point) {
    if (point == start) return;
    constexpr double pixelsToDouble = 200;
    const QPointF moved = (point - start) / pixelsToDouble;
    const double reach = (range.high - range.low) / 2;
    const double middle = range.low + reach * (1 + moved.y()), newReach = reach * std::exp2(moved.x());
    document.edit([&](Edits& edits) { edits.looks[subject].range = {middle - newReach, middle + newReach}; });
  };
}

}  // namespace diptych
