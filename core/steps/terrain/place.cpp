#include "core/steps/terrain/place.h"

#include <cmath>

#include "core/data/height_unit.h"
#include "core/data/place_text.h"
#include "core/io/maps/crs_transform.h"
#include "core/steps/terrain/terrain.h"

namespace diptych::detail {

Parameter placeParameter(std::string help) {
  return {.name = "at",
          .type = ParameterType::numbers,
          .help = std::move(help) + ", as x,y in the raster's own coordinates",
          .role = Role::place};
}

std::string middleOf(const Description& input) {
  const Grid& grid = input.grid;
  return placeText(grid, grid.indexToWorld({std::floor(grid.size[0] / 2.), std::floor(grid.size[1] / 2.), 0}));
}

std::function<Affine(double row)> groundMetricOf(const StepContext& step) {
  Description heights = step.input;
  if (step.arguments.has("scale")) {
    heights.grid.crs.unit = step.arguments.number("scale") * std::abs(metresPerHeight(heights));
    heights.grid.crs.geographic = false;
    if (heights.grid.space == Space::pixels) heights.grid.indexToWorld = Affine::scaling({1, -1, 1});
    heights.grid.space = Space::ground;
  }
  return [ground = Ground(heights)](double row) { return ground.metricOfRow(row); };
}

Region cellAtPlace(const StepContext& step) {
  const Grid& grid = step.input.grid;
  if (step.input.frames * step.input.wavelengths > 1) refuse("at= is for one surface; `select frames=` chooses it.");
  const std::vector<double>& at = step.arguments.numbers("at");
  if (at.size() != 2) refuse("at= takes two numbers, x,y, such as " + middleOf(step.input) + ".");
  const Vec3 index = grid.indexToWorld.inverse()({at[0], at[1], grid.indexToWorld.origin.z});
  const double x = std::floor(index.x + 0.5), y = std::floor(index.y + 0.5);
  if (x >= 0 && x < grid.size[0] && y >= 0 && y < grid.size[1])
    return Region{}.with(xAxis, x, x + 1).with(yAxis, y, y + 1);

  const Extent extent = extentIn(grid, grid.crs);
  const auto rangeText = [&](int axis) {
    return coordinateText(grid, extent.low[axis]) + " to " + coordinateText(grid, extent.high[axis]);
  };
  const bool mayBeDegrees = !grid.crs.wkt.empty() && std::abs(at[0]) <= 180 && std::abs(at[1]) <= 180;
  refuse("at=" + toText(at) + " lies outside the raster, where x is " + rangeText(xAxis) + " and y " +
         rangeText(yAxis) + (grid.crs.name.empty() ? "" : " in " + grid.crs.name) + "." +
         (grid.crs.geographic ? " The longitude comes first."
          : mayBeDegrees      ? " It is not in degrees."
                              : ""));
}

}  // namespace diptych::detail
