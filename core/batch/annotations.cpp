#include "core/batch/annotations.h"

#include <algorithm>

#include "core/batch/forward_map.h"
#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

constexpr Vec3 half{0.5, 0.5, 0.5};

class Mover {
 public:
  Mover(Engine& engine, const Plan& plan, bool relative, const Job& job)
      : input_(plan.input->description),
        output_(plan.output.grid),
        dimensions_(input_.dimensions()),
        relative_(relative),
        map_(engine, plan, job) {}

  std::vector<double> point(std::vector<double> row) const {
    require(row, 1, "point");
    const Vec3 position = forward(positionIn(row, 0));
    for (int axis = 0; axis < dimensions_; ++axis) row[axis] = position[axis];
    return row;
  }

  std::optional<std::vector<double>> box(std::vector<double> row, double leastVisible) const {
    require(row, 2, "box");
    const Vec3 low = positionIn(row, 0), high = positionIn(row, 1);
    for (int axis = 0; axis < dimensions_; ++axis) {
      if (!(low[axis] <= high[axis]) || !std::isfinite(high[axis] - low[axis]))
        throw usageError("a box ends before it begins.", {"Give the low corner and then the high one, and no width."});
    }
    const Bounds box{low - half, high - half};
    const std::optional<Bounds> left = map_.surviving(box);
    if (!left) return std::nullopt;
    const Bounds hull = hullOf(low, high);
    const bool isWhole = left->low == box.low && left->high == box.high;
    const Bounds shown = isWhole ? hull : hullOf(left->low + half, left->high + half);
    double visible = 1;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double first = row[axis] = std::clamp<double>(shown.low[axis], 0, output_.size[axis]);
      const double last = row[dimensions_ + axis] = std::clamp<double>(shown.high[axis], 0, output_.size[axis]);
      visible *= last > first ? (last - first) / (hull.high[axis] - hull.low[axis]) : 0;
    }
    return visible > 0 && visible >= leastVisible - 1e-12 ? std::optional(row) : std::nullopt;
  }

 private:
  void require(const std::vector<double>& row, int corners, const std::string& what) const {
    if (std::ssize(row) >= std::int64_t{corners} * dimensions_) return;
    throw usageError("a " + what + " in " + toText(dimensions_) + "D needs " + toText(corners * dimensions_) +
                     " numbers.");
  }

  Vec3 positionIn(const std::vector<double>& row, int corner) const {
    Vec3 position{0.5, 0.5, 0.5};
    for (int axis = 0; axis < dimensions_; ++axis)
      position[axis] = row[corner * dimensions_ + axis] * (relative_ ? input_.grid.size[axis] : 1);
    return position;
  }

  Vec3 forward(Vec3 position) const { return map_(position - half) + half; }

  /// Of the moved corners; or, where edges bend, of points all over the box's surface.
  Bounds hullOf(Vec3 low, Vec3 high) const {
    std::array<int, 3> steps{};
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double most = map_.isAffine() ? 1 : dimensions_ == 2 ? 1024 : 64;
      steps[axis] = static_cast<int>(std::clamp(std::ceil(high[axis] - low[axis]), 1., most));
    }
    Bounds hull{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    const auto add = [&](std::array<int, 3> step) {
      Vec3 at = low;
      for (int axis = 0; axis < dimensions_; ++axis)
        at[axis] = std::lerp(low[axis], high[axis], 1. * step[axis] / steps[axis]);
      at = forward(at);
      for (int axis = 0; axis < 3; ++axis) {
        hull.low[axis] = std::fmin(hull.low[axis], at[axis]);
        hull.high[axis] = std::fmax(hull.high[axis], at[axis]);
      }
    };
    for (int z = 0; z <= steps[2]; ++z) {
      for (int y = 0; y <= steps[1]; ++y) {
        const bool onFace = y % steps[1] == 0 || (dimensions_ == 3 && z % steps[2] == 0);
        for (int x = 0; x <= steps[0]; x += onFace ? 1 : steps[0]) add({x, y, z});
      }
    }
    return hull;
  }

  const Description& input_;
  const Grid& output_;
  int dimensions_;
  bool relative_;
  ForwardMap map_;
};

}  // namespace

Annotations moved(Engine& engine, const Plan& plan, const Annotations& annotations, double leastVisible,
                  const Job& job) {
  const auto& size = plan.input->description.grid.size;
  if (const auto& drawnOn = annotations.drawnOn; drawnOn && *drawnOn != std::array{1. * size[0], 1. * size[1]}) {
    throw usageError("it is " + toText(size[0]) + " x " + toText(size[1]) + ", and its annotations were made on " +
                         toText((*drawnOn)[0]) + " x " + toText((*drawnOn)[1]) + ".",
                     {"If they are for the picture as stored, pass --exif ignore.", Remedy::Setting::exif});
  }
  const Mover mover(engine, plan, annotations.areRelative, job);
  Annotations result;
  if (annotations.points) {
    Rows& points = result.points.emplace();
    for (const auto& row : *annotations.points) points.push_back(mover.point(row));
  }
  if (annotations.boxes) {
    Rows& boxes = result.boxes.emplace();
    for (const auto& row : *annotations.boxes) {
      if (const auto box = mover.box(row, leastVisible)) boxes.push_back(*box);
    }
  }
  return result;
}

}  // namespace diptych::detail
