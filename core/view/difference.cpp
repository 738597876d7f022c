#include "core/view/difference.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

Patch differenceOf(const Patch& before, const Patch& after, int channel) {
  Patch difference{.description = describeDifference(after.description),
                   .full = describeDifference(after.full),
                   .region = after.region,
                   .shrink = after.shrink,
                   .exact = before.exact && after.exact};
  if (before.values.empty() || after.values.empty()) return difference;

  const std::vector<float> old = resampled(before, after.description.grid);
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
