#include "core/steps/terrain/terrain.h"

#include "core/data/height_unit.h"
#include "core/io/terrain/projection.h"
#include "core/steps/terrain/north.h"

namespace diptych {
namespace {

using kernels::GroundMetric;
using kernels::TerrainParameters;

/// A gradient turns by the inverse transpose of what an offset turns by.
GroundMetric gradientMetric(const Affine& cellsToGround) {
  const Vec3 column = cellsToGround.axes[0], row = cellsToGround.axes[1];
  const double area = column.x * row.y - row.x * column.y;
  return {static_cast<float>(row.y / area), static_cast<float>(-column.y / area), static_cast<float>(-row.x / area),
          static_cast<float>(column.x / area)};
}

/// A picture that is taken for heights has north at its top.
Affine compassOf(const Grid& grid) {
  return grid.space == Space::pixels ? Affine::scaling({1, -1, 1}) : detail::compassAxesOf(grid.crs);
}

void setEdges(TerrainParameters& parameters, const Arguments& given) {
  parameters.computeEdges = !given.is("edges", "nodata");
  parameters.oneSided = given.is("edges", "one-sided");
}

}  // namespace

Parameter azimuthParameter() {
  return {.name = "azimuth",
          .help = "Where the light comes from, clockwise from north",
          .unit = "°",
          .initial = "315",
          .slider = {0, 360},
          .limits = {-720, 720},
          .role = Role::azimuth};
}

Parameter altitudeParameter() {
  return {.name = "altitude",
          .help = "The light's height above the horizon",
          .unit = "°",
          .initial = "45",
          .slider = {0, 90},
          .limits = {0, 90},
          .role = Role::altitude};
}

Parameter gradientParameter() {
  return choiceOf("gradient", "Horn's eight neighbours suit rough ground, Zevenbergen and Thorne's four smooth ground",
                  {"horn", "zevenbergen-thorne"}, true);
}

Parameter edgesParameter() {
  return choiceOf("edges",
                  "Beside nodata and the border: a value as gdaldem computes it, none, or that of the valid side",
                  {"compute", "nodata", "one-sided"}, true);
}

Parameter zFactorParameter() {
  return {.name = "z-factor",
          .help = "Multiplies the heights",
          .initial = "1",
          .slider = {0.1, 10},
          .limits = {-1e9, 1e9},
          .logarithmic = true};
}

Parameter scaleParameter() {
  return {.name = "scale",
          .help = "Height units per unit of the grid, in place of what the CRS says",
          .slider = {0.1, 111120},
          .limits = {1e-9, 1e9},
          .logarithmic = true,
          .advanced = true};
}

Parameter radiusParameter(std::string help, int initial) {
  return {.name = "radius",
          .type = ParameterType::integer,
          .help = std::move(help),
          .unit = "cells",
          .initial = toText(initial),
          .slider = {1, 5. * initial},
          .limits = {1, 4096},
          .countsCells = true};
}

std::string needsOneBand(const Description& input) {
  if (input.channels == 1 && input.dimensions() == 2) return {};
  return "it needs one band of heights in 2D, but gets " + toText(input.channels) + " in " +
         toText(input.dimensions()) + "D; `channels pick=0` chooses a band.";
}

void detail::warnUnlessHeights(StepContext& step) {
  if (!step.input.holdsHeights()) step.warn("it takes its input for heights, but that is " + step.input.quantity + ".");
}

Description terrainProduct(const Description& input, std::string quantity, std::string unit, DisplayHint display) {
  Description output = input;
  output.kind = Kind::elevation;
  output.encoding = {.hasNodata = true, .nodata = -9999};
  output.quantity = std::move(quantity);
  output.unit = std::move(unit);
  output.metresPerValue.reset();
  output.display = std::move(display);
  return output;
}

Description shadeProduct(const Description& input) {
  Description output = terrainProduct(input, shadeQuantity, "", {"gray", Interval{0, 255}});
  output.encoding = {.type = ValueType::uint8, .hasNodata = true};
  return output;
}

Ground::Ground(StepContext& step)
    : grid_(step.input.grid),
      heightScale_(step.arguments.number("z-factor")),
      toCompass_(detail::towardsChosenNorth(step) * compassOf(grid_)) {
  const Description& input = step.input;
  if (step.arguments.has("scale")) {
    scale_ = step.arguments.number("scale");
    if (detail::metresPerHeight(input) < 0) heightScale_ = -heightScale_;  // Depths still count downward.
  } else {
    heightScale_ *= detail::metresPerHeight(input);
  }
  detail::warnUnlessHeights(step);
}

Ground::Ground(const Description& input)
    : grid_(input.grid),
      heightScale_(input.holdsHeights() || input.metresPerValue ? detail::metresPerHeight(input) : 1),
      toCompass_(compassOf(grid_)) {}

void Ground::prepare(TerrainParameters& given, Stream& stream, const kernels::View& heights,
                     const kernels::Box& result) const {
  given.heightScale = heights.codec.scale * heightScale_;
  given.metric = gradientMetric(metricOfRow(0));
  if (!variesByRow()) return;
  std::vector<GroundMetric> rows(result.size(1));
  for (int i = 0; i < result.size(1); ++i) rows[i] = gradientMetric(metricOfRow(result.begin[1] + i));
  given.rowMetrics = stream.send(rows);
}

Affine Ground::metricOfRow(double row) const {
  if (scale_) return toCompass_ * Affine::scaling({*scale_, *scale_, 1}) * Affine{.axes = grid_.indexToWorld.axes};
  return toCompass_ * grid_.metricAt({grid_.centreIndex().x, row, 0});
}

void setLight(TerrainParameters& parameters, double azimuthDegrees, double altitudeDegrees) {
  parameters.sinAzimuth = std::sin(azimuthDegrees * radiansPerDegree);
  parameters.cosAzimuth = std::cos(azimuthDegrees * radiansPerDegree);
  parameters.sinAltitude = std::sin(altitudeDegrees * radiansPerDegree);
  parameters.cosAltitude = std::cos(altitudeDegrees * radiansPerDegree);
}

Pass neighbourhoodPass(const Description& output, TerrainParameters parameters, const std::optional<Ground>& ground) {
  parameters.width = output.grid.size[0];
  parameters.height = output.grid.size[1];

  Pass pass{.description = output, .encoding = isShade(parameters.formula) ? output.encoding : Encoding{}};
  // Four more columns rather than one keep rows aligned for a GPU's wide loads.
  pass.needs = around(4, 1, 0);
  pass.run = eachImage([parameters, ground](Stream& stream, const kernels::View& heights, const kernels::View& result) {
    TerrainParameters given = parameters;
    given.heightScale = heights.codec.scale;
    if (ground) ground->prepare(given, stream, heights, result.box);
    kernels::terrainNeighbourhood(stream, heights, result, given);
  });
  return pass;
}

void addNeighbourhood(StepContext& step, const Description& output, TerrainParameters parameters) {
  setEdges(parameters, step.arguments);
  step.chain.append(neighbourhoodPass(output, parameters, std::nullopt));
}

void addGradientProduct(StepContext& step, const Description& output, TerrainParameters parameters) {
  setEdges(parameters, step.arguments);
  if (parameters.formula == kernels::TerrainFormula::curvature || !step.arguments.is("gradient", "horn")) {
    parameters.cornerWeight = 0;
  }
  step.chain.append(neighbourhoodPass(output, parameters, Ground(step)));
}

}  // namespace diptych
