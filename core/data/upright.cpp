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

Grid detail::uprightGrid(const Description& data) {
  const Grid& grid = data.grid;
  if (std::ranges::min(grid.size) > 1) return grid;
  int down = grid.size[2] > 1 ? zAxis : yAxis, across = grid.size[2] > 1 && grid.size[1] > 1 ? yAxis : xAxis;
  const auto direction = [&](int axis) { return normalised(grid.indexToWorld.axes[axis]); };
  const Upright upright = uprightOf(data, facingAxis(direction(across), direction(down)));
  if (std::abs(dot(direction(across), upright.right)) < std::abs(dot(direction(down), upright.right)))
    std::swap(across, down);

  Affine toGrid{.axes = {}};
  const auto place = [&](int pictureAxis, int axis, bool reversed) {
    toGrid.axes[pictureAxis][axis] = reversed ? -1 : 1;
    toGrid.origin[axis] = reversed ? grid.size[axis] - 1 : 0;
  };
  place(0, across, dot(direction(across), upright.right) < 0);
  place(1, down, dot(direction(down), upright.down) < 0);
  place(2, 3 - across - down, false);
  return {{grid.size[across], grid.size[down], 1}, grid.indexToWorld * toGrid, grid.space, grid.crs};
}

}  // namespace diptych
