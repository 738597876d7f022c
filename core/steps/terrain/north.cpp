#include "core/steps/terrain/north.h"

#include <algorithm>

#include "core/io/terrain/projection.h"

namespace diptych::detail {
namespace {

constexpr double noticeableDegrees = 5;

/// Of true north, clockwise from the grid's: first at the centre, then at the corners.
std::vector<double> bearingsOfTrueNorth(const Grid& grid) {
  std::vector<double> bearings;
  for (const Affine& metric : trueMetricsOf(grid)) {
    const Vec3 north = (compassAxesOf(grid.crs) * metric.inverse())({0, 1, 0});
    bearings.push_back(std::atan2(north.x, north.y) / radiansPerDegree);
  }
  return bearings;
}

bool wantsTrueNorth(const StepContext& step) {
  return step.arguments.isGiven("north") && step.arguments.is("north", "true");
}

}  // namespace

Parameter northParameter() {
  return choiceOf("north", "Directions count from the north of the map's grid, or from true north at its centre",
                  {"grid", "true"}, true);
}

Affine towardsChosenNorth(const StepContext& step) {
  if (!wantsTrueNorth(step) || step.input.grid.crs.geographic) return {};
  const std::vector<double> bearings = bearingsOfTrueNorth(step.input.grid);
  if (bearings.empty()) refuse("north=true needs a CRS, and a map whose centre is no pole.");
  return Affine::rotation(zAxis, bearings.front());
}

void warnOfNorth(StepContext& step) {
  const bool isTrue = wantsTrueNorth(step);
  if (step.arguments.isGiven("north") && !isTrue) return;
  const std::vector<double> bearings = bearingsOfTrueNorth(step.input.grid);
  double error = 0;
  for (const double bearing : bearings)
    error = std::max(error, std::abs(std::remainder(bearing - (isTrue ? bearings.front() : 0), 360)));
  if (error <= noticeableDegrees) return;
  const std::string degrees = toText(std::round(error)) + "°";
  step.warn(isTrue ? "true north is taken at the centre, and differs by up to " + degrees +
                         " at the corners; take smaller parts, or reproject the map."
                   : "directions count from the grid's north, which is up to " + degrees +
                         " from true north; choose with north=true or north=grid.");
}

}  // namespace diptych::detail
