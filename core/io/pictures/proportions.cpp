#include "core/io/pictures/proportions.h"

#include <algorithm>

#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

template <class T>
void stretchRow(const Description& plane, const T* values, double y, std::int64_t width, T* row) {
  const int channels = plane.channels;
  const Encoding& encoding = plane.encoding;
  const bool picks = plane.kind == Kind::labels || plane.display.cyclic;
  const auto cellAt = [&](double column, double line) {
    return values + (std::llround(line) * plane.grid.size[0] + std::llround(column)) * channels;
  };
  // Alpha that the format has no room for is gone by now, and leaves an odd number of channels.
  const bool hasAlpha = plane.hasAlpha && channels % 2 == 0;
  const auto isBlank = [&](const T* cell) {
    return hasAlpha ? cell[channels - 1] == 0 : encoding.hasNodata && cell[0] == encoding.nodata;
  };
  for (std::int64_t i = 0; i < width; ++i, row += channels) {
    const double x = std::clamp((i + 0.5) * plane.grid.size[0] / width - 0.5, 0., plane.grid.size[0] - 1.);
    const std::array around{cellAt(std::floor(x), std::floor(y)), cellAt(std::ceil(x), std::floor(y)),
                            cellAt(std::floor(x), std::ceil(y)), cellAt(std::ceil(x), std::ceil(y))};
    if (picks || std::ranges::any_of(around, isBlank)) {
      std::copy_n(cellAt(x, y), channels, row);
      continue;
    }
    for (int c = 0; c < channels; ++c) {
      const auto along = [&](int first) {
        return std::lerp(around[first][c], around[first + 1][c], x - std::floor(x));
      };
      row[c] = static_cast<T>(std::lround(std::lerp(along(0), along(2), y - std::floor(y))));
    }
  }
}

}  // namespace

std::array<std::int64_t, 3> inTrueProportions(const Grid& grid) {
  constexpr double nearlySquare = 1.01, mostStretch = 4;
  std::array<std::int64_t, 3> size = grid.size;
  if (grid.space != Space::ground || !grid.crs.geographic || size[2] > 1) return size;
  const Affine metric = grid.metricAt(grid.centreIndex());
  const Vec3 cell{length(metric.axes[0]), length(metric.axes[1]), 0};
  const auto [shorter, longer] = std::minmax(cell.x, cell.y);
  if (longer < nearlySquare * shorter) return size;
  // No cell is lost, except so near a pole that the picture would grow without bound.
  const double pixel = std::max(shorter, longer / mostStretch);
  for (const int axis : {xAxis, yAxis}) size[axis] = std::max(std::llround(size[axis] * cell[axis] / pixel), 1LL);
  return size;
}

Bytes stretchedTo(const std::array<std::int64_t, 3>& size, const Description& plane, const std::byte* values,
                  std::size_t memoryBytes) {
  Bytes result = allocateScratch(size[0] * size[1] * plane.cellBytes(), memoryBytes);
  const auto stretch = [&]<class T>(T) {
    parallelFor(size[1], 16, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t row = first; row < last; ++row) {
        const double y = std::clamp((row + 0.5) * plane.grid.size[1] / size[1] - 0.5, 0., plane.grid.size[1] - 1.);
        stretchRow(plane, reinterpret_cast<const T*>(values), y, size[0],
                   reinterpret_cast<T*>(result.get()) + row * size[0] * plane.channels);
      }
    });
  };
  plane.encoding.type == ValueType::uint16 ? stretch(std::uint16_t{}) : stretch(std::uint8_t{});
  return result;
}

}  // namespace diptych::detail
