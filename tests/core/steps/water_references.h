#pragma once

#include <algorithm>
#include <queue>

#include "tests/core/results.h"

// Hydrology as textbooks have it, on a raster with north up and cells of 10 m.
namespace diptych::test {

struct Land {
  int width, height;
  std::vector<float> values;

  explicit Land(const Result& result)
      : width(static_cast<int>(result.size()[0])), height(static_cast<int>(result.size()[1])), values(result.values) {}

  int cells() const { return width * height; }
  bool has(int cell) const { return cell >= 0 && !std::isnan(values[cell]); }
  /// From east on, clockwise; -1 beyond the edge.
  int neighbour(int cell, int way) const {
    constexpr std::array right{1, 1, 0, -1, -1, -1, 0, 1}, down{0, 1, 1, 1, 0, -1, -1, -1};
    const int x = cell % width + right[way], y = cell / width + down[way];
    return x < 0 || y < 0 || x >= width || y >= height ? -1 : y * width + x;
  }
  bool isAtEdge(int cell) const {
    return std::ranges::any_of(std::array{0, 1, 2, 3, 4, 5, 6, 7}, [&](int way) { return !has(neighbour(cell, way)); });
  }
  /// Of D8 codes; -1 where the water leaves.
  int below(int cell) const {
    const int next = neighbour(cell, std::countr_zero(static_cast<unsigned>(values[cell])));
    return has(next) ? next : -1;
  }
};

using Visit = std::pair<double, int>;
using LowestFirst = std::priority_queue<Visit, std::vector<Visit>, std::greater<>>;

/// Priority-Flood (Barnes and others, 2014).
inline std::vector<float> priorityFlood(const Land& ground) {
  std::vector<float> filled(ground.cells(), NAN);
  LowestFirst queue;
  for (int cell = 0; cell < ground.cells(); ++cell) {
    if (ground.has(cell) && ground.isAtEdge(cell)) queue.emplace(filled[cell] = ground.values[cell], cell);
  }
  while (!queue.empty()) {
    const int cell = queue.top().second;
    queue.pop();
    for (int way = 0; way < 8; ++way) {
      const int next = ground.neighbour(cell, way);
      if (ground.has(next) && std::isnan(filled[next]))
        queue.emplace(filled[next] = std::max(filled[cell], ground.values[next]), next);
    }
  }
  return filled;
}

inline double lengthOfWay(int way) { return way % 2 == 0 ? 1 : std::sqrt(2.); }

/// -1 if no neighbour is lower.
inline int steepestWay(const Land& surface, int cell) {
  int best = -1;
  double steepest = 0;
  for (int way = 0; way < 8; ++way) {
    const int next = surface.neighbour(cell, way);
    const double slope = surface.has(next) ? (surface.values[cell] - surface.values[next]) / lengthOfWay(way) : 0;
    if (slope > steepest) std::tie(steepest, best) = std::pair(slope, way);
  }
  return best;
}

/// Dijkstra's, in cells, to the nearest cell of the same height from which water runs off.
inline std::vector<double> waysOffFlats(const Land& surface) {
  std::vector<double> lengths(surface.cells(), INFINITY);
  LowestFirst queue;
  for (int cell = 0; cell < surface.cells(); ++cell) {
    if (surface.has(cell) && (surface.isAtEdge(cell) || steepestWay(surface, cell) >= 0))
      queue.emplace(lengths[cell] = 0, cell);
  }
  while (!queue.empty()) {
    const auto [length, cell] = queue.top();
    queue.pop();
    for (int way = 0; way < 8; ++way) {
      const int next = surface.neighbour(cell, way);
      if (surface.has(next) && surface.values[next] == surface.values[cell] &&
          length + lengthOfWay(way) < lengths[next])
        queue.emplace(lengths[next] = length + lengthOfWay(way), next);
    }
  }
  return lengths;
}

/// Every cell walks all the way down.
inline std::vector<float> countedByWalking(const Land& directions) {
  std::vector<float> counts(directions.cells());
  for (int start = 0; start < directions.cells(); ++start) {
    if (!directions.has(start)) counts[start] = NAN;
    for (int cell = start; directions.has(cell); cell = directions.below(cell)) ++counts[cell];
  }
  return counts;
}

inline float strahlerOrder(const Land& directions, const std::vector<float>& counts, double least, int cell) {
  if (!(counts[cell] >= least)) return std::isnan(counts[cell]) ? NAN : 0;
  std::vector<float> orders{0, 0};
  for (int way = 0; way < 8; ++way) {
    const int donor = directions.neighbour(cell, way);
    if (directions.has(donor) && directions.below(donor) == cell)
      orders.push_back(strahlerOrder(directions, counts, least, donor));
  }
  std::ranges::sort(orders, std::greater{});
  return orders[0] == orders[1] ? orders[0] + 1 : orders[0];
}

/// Hills with noise on them and some voids. Whole heights make many flats and ties.
inline Dataset roughLand(const Description& description, bool isWhole, std::uint64_t seed = 1) {
  std::vector<double> values = randomValues<double>(description.whole().cells(), 0, isWhole ? 2.5 : 6, seed);
  const std::int64_t width = description.grid.size[0];
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    const auto x = static_cast<double>(i % width), y = std::floor(1. * i / width);
    values[i] += 7 * std::sin(x / 11 + seed) * std::cos(y / 8) + 0.15 * x - 9;
    if (isWhole) values[i] = std::floor(values[i] / 2);
    if (std::hypot(x - 60, y - 25) < 4 || i % 1987 == 1000) values[i] = NAN;
  }
  return withValues(description, values);
}

}  // namespace diptych::test
