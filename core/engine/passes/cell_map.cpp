#include "core/engine/passes/cell_map.h"

#include <algorithm>

namespace diptych {
namespace {

template <class Visit>
void forEachEntry(Affine& map, const Visit& visit) {
  for (int row = 0; row < 3; ++row) {
    for (Vec3& axis : map.axes) visit(axis[row], 1e-13);
    visit(map.origin[row], 1e-8);
  }
}

/// Takes out the rounding errors of steps that cancel, so that they give back the input exactly.
Affine snapped(Affine map) {
  forEachEntry(map, [](double& entry, double tolerance) {
    if (std::abs(entry - std::round(entry)) < tolerance) entry = std::round(entry);
  });
  return map;
}

bool isWhole(Affine map) {
  bool whole = true;
  forEachEntry(map, [&](double entry, double) { whole = whole && entry == std::round(entry); });
  return whole;
}

}  // namespace

Bounds Bounds::of(const Region& region) {
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = region.begin[axis];
    bounds.high[axis] = region.end[axis] - 1;
  }
  return bounds;
}

Bounds Bounds::mapped(const Affine& map) const {
  const Vec3 centre = map((low + high) * 0.5), half = (high - low) * 0.5;
  Vec3 reach;
  for (int row = 0; row < 3; ++row) {
    for (int axis = 0; axis < 3; ++axis) reach[row] += std::abs(map.axes[axis][row]) * half[axis];
  }
  return Bounds{centre, centre}.grown(reach);
}

void CellMap::prepend(const Affine& outputToInput) { first_ = snapped(first_ * outputToInput); }

void CellMap::prepend(BendStage stage) {
  stage.then = first_;
  first_ = {};
  bends_.insert(bends_.begin(), std::move(stage));
}

Bounds CellMap::boundsBefore(std::size_t bend, const Region& output) const {
  Bounds bounds = Bounds::of(output).mapped(first_);
  for (std::size_t i = 0; i < bend; ++i) bounds = bends_[i].reach(bounds).mapped(bends_[i].then);
  return bounds;
}

Affine CellMap::withoutBends() const {
  Affine map = first_;
  for (const BendStage& stage : bends_) map = stage.then * map;
  return map;
}

bool CellMap::landsOnCells() const {
  return isWhole(first_) && std::ranges::all_of(bends_, [](const BendStage& stage) {
           return stage.bend.kind == kernels::Bend::Kind::jitter && isWhole(stage.then);
         });
}

kernels::IndexMap toIndexMap(const Affine& map) {
  kernels::IndexMap result;
  for (int row = 0; row < 3; ++row) {
    for (int axis = 0; axis < 3; ++axis) result.narrow[row][axis] = result.linear[row][axis] = map.axes[axis][row];
    result.shift[row] = map.origin[row];
  }
  return result;
}

}  // namespace diptych
