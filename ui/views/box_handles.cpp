#include "ui/views/box_handles.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/steps/step_type.h"
#include "ui/model/document.h"
#include "ui/views/marks.h"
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

struct StepBox {
  std::size_t step;
  QPolygonF outline;
};

/// The boxes in sight that can be set, as a half shows them.
std::vector<StepBox> boxesIn(const Document& document, const SliceScene& scene, const Half& half) {
  std::vector<StepBox> boxes;
  const bool showsInput = (half.side == Side::before || scene.wipeX) && document.shownLayers().before.empty();
  if (!scene.frame || !showsInput || !document.view().overlays) return boxes;
  const std::vector<Step>&drawn = scene.frame->request.recipe.steps, &steps = document.recipe().steps;
  for (std::size_t i = 0; i < std::min(drawn.size(), steps.size()) && drawn[i].op == steps[i].op; ++i) {
    if (std::ranges::count(findStepType(steps[i].op).parameters, Role::boxStart, &Parameter::role) == 0) continue;
    for (const Overlay& overlay : scene.frame->steps[i].overlays) {
      if (overlay.shape == Overlay::Shape::box) boxes.push_back({i, outlineOfBox(scene, half, overlay)});
    }
  }
  return boxes;
}

/// It stops at the edges of the data, and so keeps its size.
Drag moveBox(Document& document, const StepBox& box, const SliceScene& scene, QPointF start) {
  const Description input = document.outline().steps[box.step].input;
  const auto indexAt = [scene, half = scene.halfAt(start), toIndex = input.grid.indexToWorld.inverse()](QPointF point) {
    return toIndex(scene.toWorld(half, point));
  };
  return [=, &document, depth = axisAlong(input.grid, scene.camera.normal())](QPointF point) {
    if (point == start) return;
    const Vec3 corner = indexAt(box.outline[0]), opposite = indexAt(box.outline[2]);
    Vec3 shift = indexAt(point) - indexAt(start);
    for (int axis = 0; axis < 3; ++axis) {
      const double back = -0.5 - std::min(corner[axis], opposite[axis]);
      const double ahead = input.grid.size[axis] - 0.5 - std::max(corner[axis], opposite[axis]);
      shift[axis] = std::round(std::clamp(shift[axis], std::min(back, 0.0), std::max(ahead, 0.0)));
    }
    document.edit(
        [&](Edits& edits) { setBox(edits.recipe.steps[box.step], input, corner + shift, opposite + shift, depth); });
  };
}

/// The box reaches from `anchor` to the mouse, once that has left `start`.
Drag stretchBox(Document& document, std::size_t index, const SliceScene& scene, QPointF start, QPointF anchor) {
  const Description input = document.outline().steps[index].input;
  const Affine toIndex = input.grid.indexToWorld.inverse();
  return [=, &document, half = scene.halfAt(start)](QPointF point) {
    if ((point - start).manhattanLength() < 4) return;
    document.edit([&](Edits& edits) {
      setBox(edits.recipe.steps[index], input, toIndex(scene.toWorld(half, anchor)),
             toIndex(scene.toWorld(half, point)), axisAlong(input.grid, scene.camera.normal()));
    });
  };
}

}  // namespace

Drag dragBox(Document& document, std::size_t index, const SliceScene& scene, QPointF start) {
  return stretchBox(document, index, scene, start, start);
}

Drag reshapeBox(Document& document, const SliceScene& scene, QPointF start) {
  for (const StepBox& box : boxesIn(document, scene, scene.halfAt(start))) {
    for (int corner = 0; corner < 4; ++corner) {
      if (isNear(start, box.outline[corner]))
        return stretchBox(document, box.step, scene, start, box.outline[(corner + 2) % 4]);
    }
    if (isNear(start, box.outline)) return moveBox(document, box, scene, start);
  }
  return {};
}

void paintBoxHandles(QPainter& painter, const Document& document, const SliceScene& scene) {
  inEachHalf(painter, scene, [&](const Half& half) {
    for (const StepBox& box : boxesIn(document, scene, half)) paintHandles(painter, box.outline);
  });
}

}  // namespace diptych
