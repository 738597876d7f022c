#include "core/view/difference.h"

#include <algorithm>
#include <cmath>

#include "core/engine/passes/alignment.h"
#include "core/run/resampled.h"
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

/// Mixes the valid cells around each new one, where the nearest is valid. On a slope, the nearest cell alone would show
/// the two grids' lattice as a change.
void interpolate(const Patch& patch, const Grid& grid, std::vector<float>& nearest) {
  const Grid& own = patch.description.grid;
  const Affine toPatch = own.indexToWorld.inverse() * grid.indexToWorld;
  if (detail::copiesCells(toPatch, grid)) return;
  const int channels = patch.description.channels;
  const Region cells{.end = {own.size[0], own.size[1], own.size[2], 1, 1}};
  parallelFor(std::ssize(nearest), 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      if (std::isnan(nearest[i])) continue;
      const std::int64_t cell = i / channels, row = cell / grid.size[0], slice = row / grid.size[1];
      const Vec3 at = toPatch({1. * (cell % grid.size[0]), 1. * (row % grid.size[1]), 1. * slice});
      double sum = 0, total = 0;
      for (int corner = 0; corner < 8; ++corner) {
        Index index{};
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
          const double position = std::clamp<double>(at[axis], 0, own.size[axis] - 1);
          index[axis] = static_cast<std::int64_t>(position) + (corner >> axis & 1);
          weight *= 1 - std::abs(position - index[axis]);
        }
        const float value = weight > 0 ? patch.values[cells.offsetOf(index) * channels + i % channels] : NAN;
        if (std::isnan(value)) continue;
        sum += weight * value;
        total += weight;
      }
      nearest[i] = sum / total;
    }
  });
}

}  // namespace

Patch differenceOf(const Patch& before, const Patch& after, int channel) {
  Patch difference{.description = describeDifference(after.description),
                   .full = describeDifference(after.full),
                   .region = after.region,
                   .shrink = after.shrink,
                   .exact = before.exact && after.exact};
  if (before.values.empty() || after.values.empty()) return difference;

  std::vector<float> old = resampled(before, after.description.grid);
  const bool canMix = before.full.kind != Kind::labels && !before.full.display.cyclic;
  if (canMix) interpolate(before, after.description.grid, old);
  const int oldChannels = before.description.channels;
  const int first = std::max(channel, 0), afterLast = channel == allColours ? 3 : channel + 1;
  const DisplayHint& hint = after.full.display;
  const float period = hint.cyclic && hint.range ? hint.range->high - hint.range->low : 0;
  difference.values.resize(after.values.size() / after.description.channels);
  parallelFor(std::ssize(difference.values), 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t cell = begin; cell < end; ++cell) {
      float& largest = difference.values[cell];
      for (int c = first; c < afterLast; ++c) {
        const float change = after.values[cell * after.description.channels + c] -
                             old[cell * oldChannels + std::min(c, oldChannels - 1)];
        if (c == first || std::abs(change) > std::abs(largest)) largest = change;
      }
      if (period > 0) largest = std::remainder(largest, period);
    }
  });
  return difference;
}

}  // namespace diptych
