#include <algorithm>

#include "core/steps/terrain/horizon.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/cells.h"

namespace diptych {
namespace {

/// The Toolbox's settings for one sort of terrain.
struct Settings {
  double sunAltitudeDegrees;
  kernels::BlendForArchaeology blend;
  int radiusFactor;     ///< Of the default radius.
  double skippedShare;  ///< Of each ray, at its start, where noise would count most.
};

Settings settingsOf(const Arguments& given) {
  if (given.is("terrain", "general")) return {35, {}, 1, 0};
  return {15, {.blackSlope = 15, .blackOpenness = 85, .blackSkyView = 0.9F}, 2, 0.4};
}

void build(StepContext& step) {
  const Settings settings = settingsOf(step.arguments);
  const auto search = [&](kernels::HorizonProduct product) {
    HorizonSearch rays = allRound(step, product);
    if (!step.arguments.isGiven("radius")) rays.radiusCells *= settings.radiusFactor;
    rays.nearestCells = std::max(static_cast<int>(std::lround(rays.radiusCells * settings.skippedShare)), 1);
    return rays;
  };
  const Description output = terrainProduct(step.input, shadeQuantity, "", {"gray", Interval{0, 1}});
  const Ground ground(step);
  const PassPtr heights = step.chain.image();
  const Key key = step.chain.key();
  // RVT takes its gradient from the four nearest cells.
  kernels::TerrainParameters shade{.formula = kernels::TerrainFormula::shade, .cornerWeight = 0};
  const kernels::TerrainParameters slope{.cornerWeight = 0, .outputScale = 1 / radiansPerDegree};
  setLight(shade, 315, settings.sunAltitudeDegrees);

  Pass blend{.key = key, .description = output};
  blend.inputs = {withInput(heights, key.with("shade"), neighbourhoodPass(shadeProduct(step.input), shade, ground)),
                  withInput(heights, key.with("slope"), neighbourhoodPass(output, slope, ground)),
                  horizonPass(key.with("openness"), heights, output, ground, search(kernels::HorizonProduct::openness)),
                  horizonPass(key.with("sky"), heights, output, ground, search(kernels::HorizonProduct::skyView))};
  blend.run = [common = settings.blend](Stream& stream, const Tiles& layers, const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const auto view = [&](const Tile& one) { return one.view(wavelength, frame); };
      kernels::forEachCell(
          stream, boxOf(tile.region),
          kernels::BlendForArchaeology{view(layers[0]), view(layers[1]), view(layers[2]), view(layers[3]), view(tile),
                                       common.blackSlope, common.blackOpenness, common.blackSkyView});
    });
  };
  step.chain.continueFrom(std::make_shared<Pass>(std::move(blend)));
}

}  // namespace

StepType vatStep() {
  return {.name = "vat",
          .title = "Archaeological relief",
          .family = "terrain",
          .help = "The Relief Visualization Toolbox's blend of hillshade, slope, openness and sky view, from 0 to 1",
          .kinds = {Kind::elevation},
          .parameters = {choiceOf("terrain", "Flat has a lower sun, more contrast, and rays that skip their start",
                                  {"general", "flat"}),
                         radiusParameter("How far each ray looks; on flat terrain 20 unless it is given", 10),
                         directionsParameter(), zFactorParameter(), scaleParameter()},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
