#include "core/data/region.h"

#include <algorithm>
#include <cstring>

#include "kernels/runtime/parallel.h"

namespace diptych {

std::int64_t Region::cells() const {
  std::int64_t count = 1;
  for (int axis = 0; axis < axisCount; ++axis) count *= std::max<std::int64_t>(size(axis), 0);
  return count;
}

bool Region::contains(const Region& other) const { return intersection(*this, other) == other; }

std::int64_t Region::offsetOf(const Index& cell) const {
  std::int64_t offset = 0;
  for (int axis = axisCount - 1; axis >= 0; --axis) offset = offset * size(axis) + cell[axis] - begin[axis];
  return offset;
}

Region Region::grown(std::int64_t x, std::int64_t y, std::int64_t z) const {
  return with(xAxis, begin[xAxis] - x, end[xAxis] + x)
      .with(yAxis, begin[yAxis] - y, end[yAxis] + y)
      .with(zAxis, begin[zAxis] - z, end[zAxis] + z);
}

Region Region::with(int axis, std::int64_t first, std::int64_t afterLast) const {
  Region result = *this;
  result.begin[axis] = first;
  result.end[axis] = afterLast;
  return result;
}

Region intersection(const Region& a, const Region& b) {
  Region common;
  for (int axis = 0; axis < axisCount; ++axis) {
    common.begin[axis] = std::max(a.begin[axis], b.begin[axis]);
    common.end[axis] = std::min(a.end[axis], b.end[axis]);
  }
  return common;
}

void copyCells(const Region& part, std::size_t cellBytes, const std::byte* source, const Region& from,
               std::byte* target, const Region& to) {
  if (part.empty()) return;
  constexpr std::size_t bytesPerTask = 1 << 20;
  const std::size_t rowBytes = part.size(xAxis) * cellBytes;
  parallelFor(part.cells() / part.size(xAxis), bytesPerTask / rowBytes + 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last;) {
      Index cell = part.begin;
      std::int64_t rest = row;
      for (int axis = yAxis; rest > 0; ++axis) {
        cell[axis] += rest % part.size(axis);
        rest /= part.size(axis);
      }
      std::byte* targetRow = target + to.offsetOf(cell) * cellBytes;
      const std::byte* sourceRow = source + from.offsetOf(cell) * cellBytes;
      for (std::int64_t y = cell[yAxis]; y < part.end[yAxis] && row < last; ++y, ++row) {
        std::memcpy(targetRow, sourceRow, rowBytes);
        targetRow += to.size(xAxis) * cellBytes;
        sourceRow += from.size(xAxis) * cellBytes;
      }
    }
  });
}

}  // namespace diptych
