#include "core/run/resampled.h"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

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

std::vector<float> resampled(const Patch& patch, const Grid& grid) {
  const int channels = patch.description.channels;
  std::vector<float> values(grid.size[0] * grid.size[1] * grid.size[2] * channels, NAN);
  if (patch.values.empty()) return values;
  const Affine toPatch = patch.description.grid.indexToWorld.inverse() * grid.indexToWorld;
  parallelFor(grid.size[1] * grid.size[2], 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const std::int64_t y = row % grid.size[1], z = row / grid.size[1];
      const Vec3 start = toPatch({0, static_cast<double>(y), static_cast<double>(z)});
      for (std::int64_t x = 0; x < grid.size[0]; ++x) {
        const float* found = valuesAt(patch, start + toPatch.axes[0] * x);
        if (found != nullptr) std::copy_n(found, channels, &values[(row * grid.size[0] + x) * channels]);
      }
    }
  });
  return values;
}

}  // namespace diptych
