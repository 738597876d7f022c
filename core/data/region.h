#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace diptych {

/// The axes in memory order, fastest first. Channels are interleaved within a cell.
enum Axis : int { xAxis, yAxis, zAxis, wavelengthAxis, frameAxis };
constexpr int axisCount = 5;

using Index = std::array<std::int64_t, axisCount>;

/// The cells from `begin` up to, but not including, `end`.
struct Region {
  Index begin{0, 0, 0, 0, 0};
  Index end{1, 1, 1, 1, 1};

  std::int64_t size(int axis) const { return end[axis] - begin[axis]; }
  std::int64_t cells() const;
  bool empty() const { return cells() == 0; }
  bool contains(const Region& other) const;
  /// The position of a cell in a dense array of this region, in cells.
  std::int64_t offsetOf(const Index& cell) const;
  Region grown(std::int64_t x, std::int64_t y, std::int64_t z) const;
  /// The same region with another range on one axis.
  Region with(int axis, std::int64_t first, std::int64_t afterLast) const;
  auto operator<=>(const Region&) const = default;
};

Region intersection(const Region& a, const Region& b);

/// Copies `part` between two dense arrays that hold the regions `from` and `to`.
void copyCells(const Region& part, std::size_t cellBytes, const std::byte* source, const Region& from,
               std::byte* target, const Region& to);

inline std::int64_t divideUp(std::int64_t count, std::int64_t divisor) { return (count + divisor - 1) / divisor; }

}  // namespace diptych
