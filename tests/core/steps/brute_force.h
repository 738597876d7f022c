#pragma once

#include "tests/core/results.h"

// For plain versions of the steps, which look at every cell.
namespace diptych::test {

using Cell = std::array<int, 3>;

inline std::vector<Cell> cellsOf(const Result& data) {
  std::vector<Cell> cells;
  for (int z = 0; z < data.size()[2]; ++z) {
    for (int y = 0; y < data.size()[1]; ++y) {
      for (int x = 0; x < data.size()[0]; ++x) cells.push_back({x, y, z});
    }
  }
  return cells;
}

inline bool isWithin(const Result& data, const Cell& cell) {
  return data.description.whole().contains(
      {{cell[0], cell[1], cell[2], 0, 0}, {cell[0] + 1, cell[1] + 1, cell[2] + 1, 1, 1}});
}

/// With reflecting borders.
inline float valueAt(const Result& data, Cell cell, int channel = 0) {
  const auto& size = data.description.grid.size;
  for (int axis = 0; axis < 3; ++axis) {
    const auto length = static_cast<int>(size[axis]);
    while (cell[axis] < 0 || cell[axis] >= length) cell[axis] = (cell[axis] < 0 ? 0 : 2 * length) - 1 - cell[axis];
  }
  return data.values[((cell[2] * size[1] + cell[1]) * size[0] + cell[0]) * data.description.channels + channel];
}

/// Calls `visit(other, distance in the world)` for a box of cells around one, within the grid or not.
inline void forEachAround(const Result& data, const Cell& cell, int reach,
                          const std::function<void(const Cell&, double)>& visit) {
  const Vec3 spacing = data.description.grid.spacing();
  const int depth = data.size()[2] > 1 ? reach : 0;
  for (int z = -depth; z <= depth; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x)
        visit({cell[0] + x, cell[1] + y, cell[2] + z}, length({x * spacing.x, y * spacing.y, z * spacing.z}));
    }
  }
}

/// Nodata stays nodata.
inline std::vector<float> mapped(const Result& data, const std::function<double(const Cell&, int channel)>& result) {
  std::vector<float> values;
  for (const Cell& cell : cellsOf(data)) {
    for (int channel = 0; channel < data.description.channels; ++channel)
      values.push_back(std::isnan(valueAt(data, cell, channel)) ? NAN : result(cell, channel));
  }
  return values;
}

}  // namespace diptych::test
