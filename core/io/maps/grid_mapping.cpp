#include "core/io/maps/grid_mapping.h"

#include <algorithm>
#include <bit>

#include "core/data/description_key.h"
#include "core/io/maps/recent.h"

namespace diptych::detail {
namespace {

constexpr int facetsAcross = 32;
constexpr std::int64_t longestStep = 64;
/// A fifth of what is promised, since the curvature varies within a facet.
constexpr double aimedErrorCells = 0.002;
/// A facet that bulges by more of its own size holds a seam, or lies too near a pole to be judged by nine points.
constexpr double mostBulge = 0.02;
/// Positions further outside the source tell nothing more, and would cost the kernel's floats their digits.
constexpr double farOutsideCells = 1000;

Vec3 between(const std::array<Vec3, 4>& corners, double across, double down) {
  const Vec3 top = corners[0] + (corners[1] - corners[0]) * across;
  const Vec3 bottom = corners[2] + (corners[3] - corners[2]) * across;
  return top + (bottom - top) * down;
}

}  // namespace

GridMapping::GridMapping(Grid output, Grid source) : output_(std::move(output)), source_(std::move(source)) {
  const std::uint64_t shortSide = std::min(output_.size[0], output_.size[1]);
  step_ = std::clamp<std::int64_t>(std::bit_floor(shortSide / facetsAcross), 1, longestStep);
  // The last nodes lie up to a step beyond the last cells.
  facetSize_ = Vec3{output_.size[0] - 1. + step_, output_.size[1] - 1. + step_, 0} * (1. / facetsAcross);
  findFacets();

  const Extent cells{{-0.5, -0.5, 0}, {source_.size[0] - 0.5, source_.size[1] - 0.5, 0}};
  double nearest = INFINITY;
  for (int i = 0; i < std::ssize(facets_); ++i) {
    const auto& [corners, bulge, smooth] = facets_[i];
    const auto [row, column] = std::div(i, facetsAcross);
    const Vec3 start{column * facetSize_.x, row * facetSize_.y, 0};
    const bool meets = reach({start, start + facetSize_}, {}).meets(cells);
    meetsSource_ |= meets;
    if (!smooth) {
      step_ = 1;
      continue;
    }
    Affine tangent{{(corners[1] - corners[0]) * (1 / facetSize_.x), (corners[2] - corners[0]) * (1 / facetSize_.y),
                    Vec3{0, 0, 1}}};
    tangent.origin = corners[0] - tangent.direction(start);
    if (meets) {
      const auto& [across, down, unused] = tangent.axes;
      const Vec3 span{std::hypot(across.x, down.x), std::hypot(across.y, down.y), 0}, least = leastSpan_.value_or(span);
      leastSpan_ = Vec3{std::min(span.x, least.x), std::min(span.y, least.y), 0};
    }
    // The error falls with the square of the step. It counts in the smaller of the two grids' cells.
    const double allowed = aimedErrorCells * std::min({1., length(tangent.axes[0]), length(tangent.axes[1])});
    while (step_ > 1 && 2 * bulge * std::pow(step_ / std::min(facetSize_.x, facetSize_.y), 2) > allowed) step_ /= 2;
    if (const double apart = length(start - output_.centreIndex()); apart < nearest) {
      nearest = apart;
      tangent_ = tangent;
    }
  }
}

void GridMapping::findFacets() {
  constexpr std::int64_t probesAcross = 2 * facetsAcross + 1;
  std::vector<Vec3> probes;
  for (int y = 0; y < probesAcross; ++y) {
    for (int x = 0; x < probesAcross; ++x) probes.push_back({x * facetSize_.x / 2, y * facetSize_.y / 2, 0});
  }
  probes = inSource(std::move(probes));
  for (std::int64_t row = 0; row < facetsAcross; ++row) {
    for (std::int64_t column = 0; column < facetsAcross; ++column) {
      const auto at = [&](int x, int y) { return probes[(2 * row + y) * probesAcross + 2 * column + x]; };
      Facet& facet = facets_.emplace_back(Facet{{at(0, 0), at(2, 0), at(0, 2), at(2, 2)}});
      facet.smooth = length(cross(at(2, 0) - at(0, 0), at(0, 2) - at(0, 0))) > 0;
      for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x) {
          const double miss = length(at(x, y) - between(facet.corners, x / 2., y / 2.));
          facet.bulge = std::fmax(facet.bulge, miss);
          facet.smooth &= miss <= mostBulge * length(at(2, 2) - at(0, 0));
        }
      }
    }
  }
}

std::vector<Vec3> GridMapping::inSource(std::vector<Vec3> indices) const {
  std::vector<Vec3> places = placesOf(output_, std::move(indices), source_.crs);
  const Affine toIndex = source_.indexToWorld.inverse();
  const double middle = source_.indexToWorld(source_.centreIndex()).x;
  for (Vec3& place : places) {
    place = toIndex({nearestTurn(place.x, middle, source_.crs), place.y, 0});
    place.z = 0;
  }
  return places;
}

std::vector<Vec3> GridMapping::atNodes(const Region& nodes) const {
  std::vector<Vec3> positions;
  for (std::int64_t y = nodes.begin[yAxis]; y < nodes.end[yAxis]; ++y) {
    for (std::int64_t x = nodes.begin[xAxis]; x < nodes.end[xAxis]; ++x)
      positions.push_back({1. * x * step_, 1. * y * step_, 0});
  }
  positions = inSource(std::move(positions));
  for (Vec3& position : positions) {
    for (const int axis : {xAxis, yAxis}) {
      if (std::isnan(position[axis])) position[axis] = -farOutsideCells;
      if (step_ == 1)
        position[axis] = std::clamp(position[axis], -farOutsideCells, source_.size[axis] + farOutsideCells);
    }
  }
  return positions;
}

std::vector<Vec3> GridMapping::atCells(const Region& cells) const {
  if (step_ == 1) return atNodes(cells);
  Region nodes;
  for (const int axis : {xAxis, yAxis})
    nodes = nodes.with(axis, cells.begin[axis] / step_, (cells.end[axis] - 1) / step_ + 2);
  const std::vector<Vec3> lattice = atNodes(nodes);
  std::vector<Vec3> positions;
  for (std::int64_t y = cells.begin[yAxis]; y < cells.end[yAxis]; ++y) {
    for (std::int64_t x = cells.begin[xAxis]; x < cells.end[xAxis]; ++x) {
      const Vec3* above = &lattice[nodes.offsetOf({x / step_, y / step_, 0, 0, 0})];
      const Vec3* below = above + nodes.size(xAxis);
      positions.push_back(
          between({above[0], above[1], below[0], below[1]}, 1. * (x % step_) / step_, 1. * (y % step_) / step_));
    }
  }
  return positions;
}

Extent GridMapping::reach(const Extent& cells, const Affine& then) const {
  Extent result;
  const auto addAround = [&](Vec3 position, Vec3 margin) {
    for (const double x : {-margin.x, margin.x}) {
      for (const double y : {-margin.y, margin.y}) result.add(then(position + Vec3{x, y, 0}));
    }
  };
  const auto facetAt = [&](Vec3 cell, int axis) {
    return static_cast<int>(std::clamp(cell[axis] / facetSize_[axis], 0., facetsAcross - 1.));
  };
  for (int row = facetAt(cells.low, yAxis); row <= facetAt(cells.high, yAxis); ++row) {
    for (int column = facetAt(cells.low, xAxis); column <= facetAt(cells.high, xAxis); ++column) {
      const Facet& facet = facets_[row * facetsAcross + column];
      if (!facet.smooth) {
        addAround(source_.centreIndex(), source_.centreIndex() + Vec3{2, 2, 0});
        continue;
      }
      const double margin = 3 * facet.bulge + 0.05;
      for (const double x : {cells.low.x, cells.high.x}) {
        for (const double y : {cells.low.y, cells.high.y}) {
          addAround(between(facet.corners, std::clamp(x / facetSize_.x - column, 0., 1.),
                            std::clamp(y / facetSize_.y - row, 0., 1.)),
                    {margin, margin, 0});
        }
      }
    }
  }
  return result;
}

std::shared_ptr<const GridMapping> mappingBetween(const Grid& output, const Grid& source) {
  return recent(keyOf(output).with(keyOf(source)), [&] { return GridMapping(output, source); });
}

}  // namespace diptych::detail
