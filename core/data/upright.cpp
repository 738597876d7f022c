#include "core/data/upright.h"

#include <algorithm>

#include "core/data/acquisition.h"

namespace diptych {
namespace {

bool detectorsLieBelow(const Description& data, Vec3 down) {
  const Grid& grid = data.grid;
  if (grid.space != Space::scanner || !data.acquisition || std::ranges::min(grid.size) > 1) return false;
  const Vec3 centre = grid.indexToWorld(grid.centreIndex());
  return std::ranges::all_of(data.acquisition->detectorsMillimetres,
                             [&](Vec3 detector) { return dot(detector - centre, down) > 0; });
}

}  // namespace

int facingAxis(Vec3 first, Vec3 second) {
  const Vec3 normal = cross(first, second);
  return std::ranges::max({2, 1, 0}, {}, [&](int axis) { return std::abs(normal[axis]); });
}

Upright uprightOf(const Description& data, int facing) {
  const Space space = data.grid.space;
  Upright upright;
  upright.right[facing == xAxis ? yAxis : xAxis] = 1;
  if (facing == zAxis) {
    upright.down.y = space == Space::ground || space == Space::scanner ? -1 : 1;
  } else {
    upright.down.z = space == Space::patient ? -1 : 1;
  }
  if (detectorsLieBelow(data, upright.down)) upright.down = upright.down * -1;
  return upright;
}

}  // namespace diptych
