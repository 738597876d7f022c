#include <algorithm>
#include <numeric>

#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/voids_math.h"

namespace diptych::kernels::detail {
namespace {

constexpr std::array clearanceStrides{1, 1, 2, 3, 5, 8, 13, 21};
static_assert(std::accumulate(clearanceStrides.begin(), clearanceStrides.end(), 1) == mostClearance);
constexpr std::array strides{16, 8, 8, 4, 4, 2, 2, 2, 1, 1, 1, 1};
constexpr int smoothingMargin = std::accumulate(strides.begin(), strides.end(), 0);

Box grownWithin(Box box, int margin, const Box& bounds) {
  for (int axis = 0; axis < 2; ++axis) {
    box.begin[axis] = std::max(box.begin[axis] - margin, bounds.begin[axis]);
    box.end[axis] = std::min(box.end[axis] + margin, bounds.end[axis]);
  }
  return box;
}

}  // namespace

int VoidFilling::margin(int axis) const {
  // A clearance beyond the longest stride only saves time, and need not be the same in every page.
  int reach = strides.front();
  for (const VoidLine& line : lines) reach = std::max(reach, std::abs(axis == 0 ? line.x : line.y) * line.mostSteps);
  return reach + smoothingMargin;
}

void fillVoids(Stream& stream, const View& heights, const View& output, const VoidFilling& filling) {
  const Box& all = heights.box;
  const std::size_t cells = all.cells();
  VoidScratch room{all, stream.scratch<float>(cells), stream.scratch<float>(cells), stream.scratch<std::uint8_t>(cells),
                   stream.scratch<std::uint8_t>(cells)};
  forEachCell(stream, all, LoadHeights{heights, room});
  for (const int stride : clearanceStrides) {
    forEachCell(stream, all, WidenClearance{room, stride});
    std::swap(room.clearance, room.nextClearance);
  }
  // Each round is computed as far out as the later ones look.
  int margin = smoothingMargin;
  forEachCell(stream, grownWithin(output.box, margin, all), BridgeVoids{room, filling});
  for (const int stride : strides) {
    margin -= stride;
    forEachCell(stream, grownWithin(output.box, margin, all), SmoothVoids{room, stride});
    std::swap(room.values, room.nextValues);
  }
  forEachCell(stream, output.box, WriteFilled{heights, output, room});
}

}  // namespace diptych::kernels::detail
