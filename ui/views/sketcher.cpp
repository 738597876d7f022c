#include "ui/views/sketcher.h"

#include <algorithm>

#include "core/workspace/measure.h"
#include "ui/model/workbench.h"
#include "ui/views/marks.h"
#include "ui/views/slice_scene.h"

namespace diptych {
namespace {

std::vector<Vec3> rectangle(const SliceScene& scene, const Half& half, QPointF from, QPointF to) {
  return {scene.toWorld(half, from), scene.toWorld(half, {to.x(), from.y()}), scene.toWorld(half, to),
          scene.toWorld(half, {from.x(), to.y()})};
}

std::string unusedName(const std::vector<Mark>& marks, Mark::Shape shape) {
  for (int number = 1;; ++number) {
    std::string name = (shape == Mark::Shape::line    ? "Line "
                        : shape == Mark::Shape::angle ? "Angle "
                                                      : "Region ") +
                       std::to_string(number);
    if (std::ranges::count(marks, name, &Mark::name) == 0) return name;
  }
}

}  // namespace

Drag Sketcher::draw(const SliceScene& scene, QPointF start) {
  const Tool tool = workbench_.pointer.tool();
  if (takesClicks(tool)) {
    addCorner(scene, start);
    return {};
  }
  return [=, this, half = scene.halfAt(start), index = workbench_.document.edits().marks.size()](QPointF point) {
    if (isNear(point, start)) return;
    if (tool == Tool::line)
      return put(index, Mark::Shape::line, {scene.toWorld(half, start), scene.toWorld(half, point)});
    put(index, tool == Tool::ellipse ? Mark::Shape::ellipse : Mark::Shape::rectangle,
        rectangle(scene, half, start, point));
  };
}

void Sketcher::addCorner(const SliceScene& scene, QPointF point) {
  const Half& half = scene.halfAt(point);
  const auto isAt = [&](Vec3 corner) { return isNear(point, scene.toView(half, corner)); };
  const bool isNew = corners_.empty() || (!isAt(corners_.front()) && !isAt(corners_.back()));
  if (isNew) corners_.push_back(scene.toWorld(half, point));
  const bool isAngle = workbench_.pointer.tool() == Tool::angle;
  if (corners_.size() < 3 || (isNew && !isAngle)) return;
  put(workbench_.document.edits().marks.size(), isAngle ? Mark::Shape::angle : Mark::Shape::polygon, corners_);
  workbench_.pointer.setTool(Tool::move);
}

Drag Sketcher::reshape(const SliceScene& scene, QPointF start) {
  const std::vector<Mark>& marks = workbench_.document.edits().marks;
  const Half half = scene.halfAt(start);
  for (std::size_t index = marks.size(); index-- > 0;) {
    const Mark mark = marks[index];
    if (!liesIn(mark, scene)) continue;
    const auto handle =
        std::ranges::find_if(mark.points, [&](Vec3 point) { return isNear(start, scene.toView(half, point)); });
    const std::size_t corner = handle - mark.points.begin();
    QPolygonF outline;
    for (const Vec3 point : outlineOf(mark)) outline << scene.toView(half, point);
    if (handle == mark.points.end() && !isNear(start, outline)) continue;
    workbench_.pointer.selectMark(index);
    return [=, this](QPointF point) {
      if (point == start) return;
      std::vector<Vec3> points = mark.points;
      if (corner == points.size()) {
        for (Vec3& moved : points) moved = moved + scene.toWorld(half, point) - scene.toWorld(half, start);
      } else if (mark.shape == Mark::Shape::rectangle || mark.shape == Mark::Shape::ellipse) {
        points = rectangle(scene, half, scene.toView(half, points[(corner + 2) % 4]), point);
      } else {
        points[corner] = scene.toWorld(half, point);
      }
      put(index, mark.shape, points);
    };
  }
  return {};
}

void Sketcher::put(std::size_t index, Mark::Shape shape, const std::vector<Vec3>& points) {
  workbench_.document.edit([&](Edits& edits) {
    if (index < edits.marks.size()) {
      edits.marks[index].points = points;
    } else {
      edits.marks.push_back({unusedName(edits.marks, shape), shape, points});
    }
  });
  workbench_.pointer.selectMark(index);
}

void Sketcher::paint(QPainter& painter, const SliceScene& scene) const {
  if (corners_.empty()) return;
  Mark open{.shape = Mark::Shape::line, .points = corners_};
  if (const auto& spot = workbench_.pointer.spot()) open.points.push_back(spot->world);
  paintMarks(painter, scene, {open}, 0);
}

}  // namespace diptych
