#include <algorithm>
#include <cmath>

#include "core/data/description_key.h"
#include "core/data/height_unit.h"
#include "core/engine/water/viewshed_pass.h"
#include "core/steps/labels/labels.h"
#include "core/steps/terrain/place.h"
#include "core/steps/terrain/terrain.h"

namespace diptych {
namespace {

/// Air bends a line of sight by this share of the Earth's curvature.
constexpr double refraction = 0.13;

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  const Grid& grid = step.input.grid;
  if (!given.has("at"))
    refuse("it needs at=, where the observer stands, such as " + detail::middleOf(step.input) + ".");
  detail::warnUnlessHeights(step);
  const Region cell = detail::cellAtPlace(step);
  const double ground = step.measures() ? step.read(step.chain.image(), cell).firstView().load(0) : 0;
  if (!std::isfinite(ground)) refuse("the observer stands on nodata; move it, or use fill-voids first.");

  const int x = static_cast<int>(cell.begin[xAxis]), y = static_cast<int>(cell.begin[yAxis]);
  const Affine metric = detail::groundMetricOf(step)(y), toCells = metric.inverse();
  const double radius = given.has("radius") ? given.number("radius") : INFINITY;
  const double cellsPerMetre =
      std::max(std::hypot(toCells.axes[0].x, toCells.axes[1].x), std::hypot(toCells.axes[0].y, toCells.axes[1].y));
  const double furthest = std::max<double>({1., 1. * x, 1. * y, grid.size[0] - 1. - x, grid.size[1] - 1. - y});
  const double metresPerValue = detail::metresPerHeight(step.input);
  const double drop = given.flag("curvature") ? (1 - refraction) / (2 * grid.crs.semiMajorMetres) : 0;
  const kernels::detail::Observer observer{
      .cell = {x, y},
      .eye = static_cast<float>(ground * metresPerValue + given.number("height")),
      .target = static_cast<float>(given.number("target")),
      .radius = static_cast<float>(radius),
      .metresPerValue = static_cast<float>(metresPerValue),
      .dropPerSquare = static_cast<float>(drop),
      .xx = static_cast<float>(dot(metric.axes[0], metric.axes[0])),
      .xy = static_cast<float>(2 * dot(metric.axes[0], metric.axes[1])),
      .yy = static_cast<float>(dot(metric.axes[1], metric.axes[1])),
      .reach = static_cast<int>(std::clamp(std::ceil(radius * cellsPerMetre), 1., furthest))};

  Description output = detail::labelsFor(step.input, 1);
  output.encoding = {ValueType::uint8, true, kernels::detail::noGround};
  output.labelNames = {{1, {"seen", {{0xff, 0xc4, 0x2e}}}}};
  step.chain.continueFrom(
      detail::viewshedPass(step.chain, given.key().with(detail::keyOf(step.input)), output, observer));
}

Parameter aboveGround(std::string name, std::string help, std::string initial) {
  return {.name = std::move(name),
          .help = std::move(help),
          .unit = "m",
          .initial = std::move(initial),
          .slider = {0, 200},
          .limits = {0, 1e6}};
}

}  // namespace

StepType viewshedStep() {
  return {
      .name = "viewshed",
      .title = "Viewshed",
      .family = "terrain",
      .help = "The label 1 on what can be seen from a point",
      .kinds = {Kind::elevation},
      .parameters = {detail::placeParameter("Where the observer stands"),
                     aboveGround("height", "Of the eye above the ground", "1.7"),
                     aboveGround("target", "The height above the ground of what is looked for", "0"),
                     {.name = "radius",
                      .help = "Nothing further away is seen; by default there is no limit",
                      .limits = {0, 1e8},
                      .adapt = lengthSlider(0.01, 1)},
                     detail::advanced(flagOf("curvature", "Allows for the Earth's curvature and for refraction", true)),
                     scaleParameter()},
      .telling = [](const Description& input) -> Values { return {{"at", detail::middleOf(input)}, {"height", "30"}}; },
      .objection = needsOneBand,
      .build = build};
}

}  // namespace diptych
