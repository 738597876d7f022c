#include "core/steps/terrain/horizon.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/terrain/cells.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const Description output = terrainProduct(step.input, shadeQuantity, "", {"gray", Interval{0, 1}});
  const Ground ground(step);
  const PassPtr heights = step.chain.image();
  const Key key = step.chain.key();
  // RVT takes its gradient from the four nearest cells.
  kernels::TerrainParameters shade{.formula = kernels::TerrainFormula::shade, .cornerWeight = 0};
  const kernels::TerrainParameters slope{.cornerWeight = 0, .outputScale = 1 / radiansPerDegree};
  setLight(shade, 315, 35);

  Pass blend{.key = key, .description = output};
  blend.inputs = {
      withInput(heights, key.with("shade"), neighbourhoodPass(shadeProduct(step.input), shade, ground)),
      withInput(heights, key.with("slope"), neighbourhoodPass(output, slope, ground)),
      horizonPass(key.with("openness"), heights, output, ground, allRound(step, kernels::HorizonProduct::openness)),
      horizonPass(key.with("sky"), heights, output, ground, allRound(step, kernels::HorizonProduct::skyView))};
  blend.run = [](Stream& stream, const Tiles& layers, const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const auto view = [&](const Tile& one) { return one.view(wavelength, frame); };
      kernels::forEachCell(
          stream, boxOf(tile.region),
          kernels::BlendForArchaeology{view(layers[0]), view(layers[1]), view(layers[2]), view(layers[3]), view(tile)});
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
          .parameters = {radiusParameter("How far each ray looks", 10), directionsParameter(), zFactorParameter(),
                         scaleParameter()},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
