#include "core/workspace/measure.h"

#include <algorithm>
#include <cmath>

#include "core/steps/by_products.h"
#include "core/view/sides.h"
#include "core/workspace/cell_reader.h"
#include "core/workspace/mark_sizes.h"
#include "core/workspace/zones.h"

namespace diptych {
namespace {

/// Cells are fetched in squares of this side, so that memory stays bounded.
constexpr std::int64_t squareSide = 1024;

/// Of any length; zero if the region has no area.
Vec3 normalOf(const Mark& region) {
  Vec3 largest;
  for (std::size_t i = 2; i < region.points.size(); ++i) {
    const Vec3 normal = cross(region.points[i - 1] - region.points[0], region.points[i] - region.points[0]);
    if (length(normal) > length(largest)) largest = normal;
  }
  return largest;
}

/// The cells of one slice around a region.
Region boundsOf(const Mark& region, const Description& data, int depth) {
  const Affine toIndex = data.grid.indexToWorld.inverse();
  Region bounds = data.whole();
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == depth && !isVolume(data.grid)) continue;
    const auto indexOf = [&](Vec3 point) { return std::clamp(std::floor(toIndex(point)[axis] + 0.5), -1.0, 1e15); };
    const auto [low, high] = std::ranges::minmax(region.points, {}, indexOf);
    bounds = bounds.with(axis, indexOf(low), indexOf(axis == depth ? low : high) + 1);
  }
  return intersection(bounds, data.whole());
}

/// Calls `visit` for each cell of one frame and wavelength of a box.
template <class Visit>
void forEachCell(const detail::CellReader& reader, const Region& box, int depth, Visit visit) {
  if (box.empty()) return;
  Index step{squareSide, squareSide, squareSide, 1, 1};
  step[depth] = 1;
  const auto forEachIndex = [](const Region& region, const Index& stride, auto&& function) {
    Index at = region.begin;
    for (at[2] = region.begin[2]; at[2] < region.end[2]; at[2] += stride[2]) {
      for (at[1] = region.begin[1]; at[1] < region.end[1]; at[1] += stride[1]) {
        for (at[0] = region.begin[0]; at[0] < region.end[0]; at[0] += stride[0]) function(at);
      }
    }
  };
  forEachIndex(box, step, [&](const Index& corner) {
    Region part{corner, corner};
    for (int axis = 0; axis < axisCount; ++axis) part.end[axis] = std::min(corner[axis] + step[axis], box.end[axis]);
    const detail::Cells cells = reader.read(part, depth);
    forEachIndex(part, {1, 1, 1}, [&](const Index& cell) { visit(cell, cells.at(cell)); });
  });
}

/// Calls `visit(frame, wavelength, forEachValue)`, whose last argument calls `add(channels, cellSize)` for each cell.
template <class Visit>
void forEachImageOf(const detail::CellReader& reader, const Mark& region, const Job& job, const Visit& visit) {
  const Description& data = reader.data;
  const bool everything = region.points.empty();
  const bool isDrawnOnSlice = isVolume(data.grid) && length(normalOf(region)) > 0;
  const int depth = isDrawnOnSlice ? axisAlong(data.grid, normalOf(region)) : flatAxis(data.grid);
  const Region bounds = everything ? data.whole() : boundsOf(region, data, depth);
  const std::vector<double> cellSizes = detail::cellSizesByRow(data.grid, bounds);
  for (std::int64_t frame = 0; frame < data.frames; ++frame) {
    for (std::int64_t wavelength = 0; wavelength < data.wavelengths; ++wavelength) {
      const Region box = bounds.with(frameAxis, frame, frame + 1).with(wavelengthAxis, wavelength, wavelength + 1);
      visit(frame, wavelength, [&](const auto& add) {
        forEachCell(reader, box, depth, [&](const Index& cell, const double* channels) {
          if (everything || holds(region, worldOf(data.grid, cell)))
            add(channels, cellSizes[cell[yAxis] - bounds.begin[yAxis]]);
        });
      });
    }
    job.report((frame + 1.0) / data.frames);
  }
}

void measureRegion(const detail::CellReader& reader, const Mark& region, std::vector<RegionRow>& rows, const Job& job) {
  const Description& data = reader.data;
  forEachImageOf(reader, region, job, [&](std::int64_t frame, std::int64_t wavelength, const auto& forEachValue) {
    std::vector<detail::Tally> tallies(data.channels, detail::Tally(data.display));
    forEachValue([&](const double* channels, double cellSize) {
      for (int c = 0; c < data.channels; ++c) tallies[c].add(channels[c], cellSize);
    });
    for (int c = 0; c < data.channels; ++c)
      rows.push_back({region.name, frame, wavelength, c, tallies[c].statistics(), tallies[c].integral()});
  });
}

/// A ratio has one channel. The rows are the region's own, one for each image.
void addRatios(const detail::CellReader& ratios, const detail::CellReader& divisors, const Mark& region,
               RegionRow* row) {
  forEachImageOf(ratios, region, {}, [&](std::int64_t frame, std::int64_t wavelength, const auto& forEachRatio) {
    std::vector<double> weights;
    forEachImageOf(divisors, region, {},
                   [&](std::int64_t sameFrame, std::int64_t sameWavelength, const auto& forEachDivisor) {
                     if (sameFrame == frame && sameWavelength == wavelength)
                       forEachDivisor([&](const double* divisor, double) { weights.push_back(*divisor); });
                   });
    double numerators = 0, sum = 0;
    const double* weight = weights.data();
    forEachRatio([&](const double* ratio, double) {
      numerators += std::isnan(*ratio) ? 0 : *ratio * *weight;
      sum += std::isnan(*ratio) ? 0 : *weight;
      ++weight;
    });
    row++->ratioOfSums = sum != 0 ? numerators / sum : NAN;
  });
}

std::vector<std::vector<double>> sampleAt(const detail::CellReader& reader, const std::vector<Vec3>& positions,
                                          std::int64_t frame, std::int64_t wavelength) {
  const Description& data = reader.data;
  const Affine toIndex = data.grid.indexToWorld.inverse();
  const Vec3 run = toIndex(positions.back()) - toIndex(positions.front());
  const int depth = isVolume(data.grid) ? std::ranges::min({2, 1, 0}, {}, [&](int axis) { return std::abs(run[axis]); })
                                        : flatAxis(data.grid);
  std::vector values(data.channels, std::vector<double>(positions.size(), NAN));
  detail::Cells cells;
  Region fetched{.end = {}};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::optional<Index> cell = cellAt(data.grid, positions[i]);
    if (!cell) continue;
    Region here{*cell, *cell};
    here.begin[frameAxis] = std::min(frame, data.frames - 1);
    here.begin[wavelengthAxis] = std::min(wavelength, data.wavelengths - 1);
    for (int axis = 0; axis < axisCount; ++axis) here.end[axis] = here.begin[axis] + 1;
    if (!fetched.contains(here)) {
      constexpr std::int64_t reach = 64;
      fetched =
          intersection(here.grown(reach, reach, reach).with(depth, here.begin[depth], here.end[depth]), data.whole());
      cells = reader.read(fetched, depth);
    }
    for (int c = 0; c < data.channels; ++c) values[c][i] = cells.at(*cell)[c];
  }
  return values;
}

}  // namespace

bool holds(const Mark& region, Vec3 world) {
  const std::vector<Vec3>& points = region.points;
  if (region.shape == Mark::Shape::ellipse) {
    const auto along = [&](Vec3 side) { return 2 * dot(world - points[0], side) / dot(side, side) - 1; };
    return std::hypot(along(points[1] - points[0]), along(points[3] - points[0])) <= 1;
  }
  // Counts the edges that a ray crosses, in the two world axes that see most of the region.
  const Vec3 normal = normalOf(region);
  const int depth = std::ranges::max({2, 1, 0}, {}, [&](int axis) { return std::abs(normal[axis]); });
  const int u = depth == 0 ? 1 : 0, v = depth == 2 ? 1 : 2;
  const Vec3 p = world - normal * (dot(world - points[0], normal) / dot(normal, normal));
  bool inside = false;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 a = points[i], b = points[(i + 1) % points.size()];
    if ((a[v] > p[v]) != (b[v] > p[v]) && p[u] < a[u] + (b[u] - a[u]) * (p[v] - a[v]) / (b[v] - a[v])) inside = !inside;
  }
  return inside;
}

std::vector<Vec3> outlineOf(const Mark& mark) {
  std::vector<Vec3> outline = mark.points;
  if (mark.shape == Mark::Shape::ellipse) {
    const Vec3 a = (outline[1] - outline[0]) * 0.5, b = (outline[3] - outline[0]) * 0.5, centre = outline[0] + a + b;
    outline.clear();
    for (int degrees = 0; degrees < 360; degrees += 5) {
      outline.push_back(centre + a * std::cos(degrees * radiansPerDegree) + b * std::sin(degrees * radiansPerDegree));
    }
  }
  if (detail::isRegion(mark)) outline.push_back(outline.front());
  return outline;
}

RegionTable measureRegions(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<Mark>& marks,
                           const Job& job, const std::string& layer) {
  std::vector<Mark> regions = marks;
  std::erase_if(regions, [](const Mark& mark) { return !detail::isRegion(mark); });
  if (regions.empty()) regions.push_back({.name = "all"});
  const detail::CellReader reader(engine, inputs, recipe, Side::after, job, layer);
  RegionTable table{.data = reader.data, .layer = layer};
  const std::optional<Recipe> divisor = layer.empty() ? detail::divisorOf(recipe) : std::nullopt;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const std::size_t first = table.rows.size();
    measureRegion(reader, regions[i], table.rows, job.part(1.0 * i / regions.size(), (i + 1.0) / regions.size()));
    if (divisor) addRatios(reader, {engine, inputs, *divisor, Side::after, job, {}}, regions[i], &table.rows[first]);
  }
  return table;
}

void detail::tallyRegions(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<Mark>& marks,
                          Tallies& tallies, const Job& job) {
  const CellReader reader(engine, inputs, recipe, Side::after, job, {});
  const Description& data = reader.data;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (!isRegion(marks[i])) continue;
    const Job part = job.part(1.0 * i / marks.size(), (i + 1.0) / marks.size());
    forEachImageOf(reader, marks[i], part, [&](std::int64_t frame, std::int64_t wavelength, const auto& forEachValue) {
      std::vector<Tallies::Group*> groups(data.channels);
      for (int c = 0; c < data.channels; ++c)
        groups[c] = &tallies.group({static_cast<std::int64_t>(i), frame, wavelength, c}, data.display);
      forEachValue([&](const double* channels, double cellSize) {
        for (int c = 0; c < data.channels; ++c) tallies.add(*groups[c], {channels + c, 1}, cellSize, {});
      });
    });
  }
}

Profile measureProfile(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Mark& line, std::int64_t frame,
                       std::int64_t wavelength, const Job& job, const BySide<std::string>& layers) {
  const BySide<detail::CellReader> readers{{engine, inputs, recipe, Side::before, job, layers.before},
                                           {engine, inputs, recipe, Side::after, job, layers.after}};
  Profile profile{.data = {readers.before.data, readers.after.data}, .layers = layers};
  const Grid& grid = profile.data.after.grid;
  const Affine toIndex = grid.indexToWorld.inverse();
  const Vec3 from = line.points.front(), run = line.points.back() - from, cells = toIndex.direction(run);
  constexpr double mostSteps = 1 << 16;
  const auto steps = static_cast<int>(std::clamp(
      std::ceil(std::max({std::abs(cells.x), std::abs(cells.y), std::abs(cells.z)}) - 1e-6), 1.0, mostSteps));
  double distance = 0;
  for (int i = 0; i <= steps; ++i) {
    profile.positions.push_back(from + run * (1.0 * i / steps));
    profile.distances.push_back(distance);
    const Vec3 halfway = from + run * ((i + 0.5) / steps);
    distance += length(Affine::scaling(grid.unitLengthAt(toIndex(halfway)))(run)) / steps;
  }
  for (const Side side : bothSides) {
    if (!detail::shareWorld(profile.data[side].grid, grid)) continue;
    profile.values[side] = sampleAt(readers[side], profile.positions, frame, wavelength);
  }
  return profile;
}

}  // namespace diptych
