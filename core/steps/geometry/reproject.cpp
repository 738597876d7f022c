#include <algorithm>

#include "core/engine/passes/reprojection.h"
#include "core/io/maps/crs_choice.h"
#include "core/io/maps/crs_transform.h"
#include "core/io/terrain/heights.h"
#include "core/io/terrain/projection.h"
#include "core/steps/geometry/geometry.h"
#include "core/steps/water/water.h"

namespace diptych {
namespace {

std::string unitOf(const Crs& crs) { return crs.geographic ? "degrees" : crs.unit == 1 ? "metres" : "its own unit"; }

/// The side of a square as large as the middle cell; or, if that has no place, one that keeps the number of cells.
double naturalSpacing(const Grid& input, const Crs& crs, const detail::Extent& extent) {
  const Vec3 centre = input.centreIndex();
  std::vector<Vec3> at = detail::placesOf(input, {centre, centre + Vec3{0.5, 0, 0}, centre + Vec3{0, 0.5, 0}}, crs);
  for (Vec3& place : at) place.x = detail::nearestTurn(place.x, at.front().x, crs);
  const double area = 4 * length(cross(at[1] - at[0], at[2] - at[0]));
  const Vec3 size = extent.high - extent.low;
  const double meanArea = size.x * size.y / input.size[0] / input.size[1];
  constexpr double farApart = 100;
  return tidy(std::sqrt(area < farApart * meanArea && meanArea < farApart * area ? area : meanArea));
}

/// North up, with edges on multiples of the spacing, as `gdalwarp -tap` has them.
Grid gridOver(const detail::Extent& extent, const Crs& crs, Vec3 spacing) {
  constexpr double roundingCells = 1e-6;
  Vec3 first, size{1, 1, 1};
  for (const int axis : {xAxis, yAxis}) {
    first[axis] = std::floor(extent.low[axis] / spacing[axis] + roundingCells);
    size[axis] = std::max(std::ceil(extent.high[axis] / spacing[axis] - roundingCells) - first[axis], 1.);
  }
  Grid grid{checkedSize(size), Affine::scaling({spacing.x, -spacing.y, 1}), Space::ground, crs};
  grid.indexToWorld.origin = {(first.x + 0.5) * spacing.x, (first.y + size.y - 0.5) * spacing.y, 0};
  return grid;
}

/// Later steps take the grid's lengths for the ground's.
void warnOfStretchedLengths(StepContext& step, const Grid& output) {
  double most = 0;
  for (const Affine& metric : detail::trueMetricsOf(output))
    most = std::max(most, detail::stretchOf(metric, output.crs.unit));
  if (most < detail::harmlessStretch) return;
  step.warn(
      "lengths in " + output.crs.name + " are up to " + toText(std::round(100 * most)) +
      "% from those on the ground here, so slopes and areas measured in it are wrong; measure first, or use crs=utm.");
}

void build(StepContext& step) {
  const Grid& input = step.input.grid;
  const detail::CrsChoice choice = detail::chooseCrs(step.arguments.text("crs"), input);
  const Crs& crs = choice.crs;
  const detail::ProjectedExtent extent = detail::extentIn(input, crs);
  const Vec3 size = extent.high - extent.low;
  if (!(size.x > 0 && size.y > 0)) {
    throw usageError("the map lies wholly outside what " + crs.name + " can show.",
                     {"Choose a CRS for its part of the world, or crs=utm."});
  }
  const bool spaced = step.arguments.has("spacing");
  const double natural = spaced ? 0 : naturalSpacing(input, crs, extent);
  const Vec3 spacing = spaced ? step.arguments.perAxis("spacing", 2, 1) : Vec3{natural, natural, 1};
  if (spaced && spacing.x > size.x && spacing.y > size.y) {
    refuse("spacing is in the unit of the new CRS, which is " + unitOf(crs) + ", and the whole map measures " +
           toText(size.x, 4) + " by " + toText(size.y, 4) + ".");
  }

  if (extent.partial) step.warn("a part of the map lies outside what " + crs.name + " can show, and is left out.");
  if (choice.isFarFromItsArea)
    step.warn("the map lies far outside the area that " + crs.name + " is meant for, and may be much distorted.");
  if (choice.hasHeights) step.warn("heights stay as they are, and are not converted to the new vertical CRS.");
  if (step.input.display.cyclic || step.input.quantity == detail::flowDirectionQuantity)
    step.warn("directions still count from the old CRS's north; reproject the heights first.");
  step.warnOfMixedLabels(step.chain.image());
  step.recordValue("crs", choice.definition);
  const Grid output = gridOver(extent, crs, spacing);
  if (step.input.kind != Kind::picture && !choice.isFarFromItsArea) warnOfStretchedLengths(step, output);
  detail::reproject(step.chain, output);
}

std::string needsPlacedMap(const Description& input) {
  if (input.grid.space != Space::ground || input.dimensions() > 2) return "it takes a map.";
  return input.grid.crs.wkt.empty() ? "the map has no CRS to start from; give it one with --crs." : "";
}

void fitSpacing(Parameter& spacing, const Description& input) {
  spacing.slider = {tidy(finestCellLength(input) / 2), tidy(finestCellLength(input) * 16)};
}

}  // namespace

StepType reprojectStep() {
  return {.name = "reproject",
          .title = "Reproject",
          .family = "geometry",
          .help = "Puts a map into another CRS, with north up and edges on multiples of the spacing",
          .kinds = {Kind::picture, Kind::labels, Kind::elevation},
          .parameters = {{.name = "crs",
                          .type = ParameterType::text,
                          .help = "A code such as EPSG:3857, WKT, a PROJ string, or utm for the zone of the centre",
                          .initial = "utm"},
                         {.name = "spacing",
                          .type = ParameterType::numbers,
                          .help = "The length of a cell in the new CRS's unit; by default about that of the input's",
                          .limits = {1e-9, 1e9},
                          .logarithmic = true,
                          .count = 1,
                          .adapt = fitSpacing}},
          .objection = needsPlacedMap,
          .build = build};
}

}  // namespace diptych
