#include "core/view/difference.h"

#include <algorithm>
#include <cmath>

#include "core/view/histogram.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

Description describeDifference(Description after) {
  after.channels = 1;
  after.hasAlpha = false;
  after.encoding = {};
  after.quantity = after.quantity.empty() ? "change" : "change in " + after.quantity;
  after.display = {.colourMap = "diverging", .centredOnZero = true};
  if (after.kind == Kind::labels) after.kind = Kind::volume;
  return after;
}

const float* valuesAt(const Patch& patch, Vec3 index) {
  const auto& size = patch.description.grid.size;
  std::int64_t offset = 0;
  for (int axis = 2; axis >= 0; --axis) {
    // Two slices of different grids seldom lie at quite the same depth.
    const double position = size[axis] == 1 ? 0 : index[axis] + 0.5;
    if (!(position >= 0 && position < size[axis])) return nullptr;
    offset = offset * size[axis] + static_cast<std::int64_t>(position);
  }
  return &patch.values[offset * patch.description.channels];
}

}  // namespace

Patch differenceOf(const Patch& before, const Patch& after, int channel) {
  Patch difference{.description = describeDifference(after.description),
                   .full = describeDifference(after.full),
                   .region = after.region,
                   .shrink = after.shrink,
                   .exact = before.exact && after.exact};
  if (before.values.empty() || after.values.empty()) return difference;

  const Grid& grid = after.description.grid;
  const Affine toBefore = before.description.grid.indexToWorld.inverse() * grid.indexToWorld;
  const int first = std::max(channel, 0), afterLast = channel == allColours ? 3 : channel + 1;
  const DisplayHint& hint = after.full.display;
  const float period = hint.cyclic && hint.range ? hint.range->high - hint.range->low : 0;
  difference.values.resize(after.values.size() / after.description.channels, NAN);
  parallelFor(grid.size[1] * grid.size[2], 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const std::int64_t y = row % grid.size[1], z = row / grid.size[1];
      const Vec3 start = toBefore({0, static_cast<double>(y), static_cast<double>(z)});
      for (std::int64_t x = 0, cell = row * grid.size[0]; x < grid.size[0]; ++x, ++cell) {
        const float* old = valuesAt(before, start + toBefore.axes[0] * x);
        if (old == nullptr) continue;
        float& largest = difference.values[cell];
        for (int c = first; c < afterLast; ++c) {
          const float change =
              after.values[cell * after.description.channels + c] - old[std::min(c, before.description.channels - 1)];
          if (c == first || std::abs(change) > std::abs(largest)) largest = change;
        }
        if (period > 0) largest = std::remainder(largest, period);
      }
    }
  });
  return difference;
}

}  // namespace diptych
