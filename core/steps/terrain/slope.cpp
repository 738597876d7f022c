#include "core/steps/terrain/terrain.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const bool percent = step.arguments.is("unit", "percent"), radians = step.arguments.is("unit", "radians");
  const float scale = percent ? 100 : radians ? 1 : 1 / radiansPerDegree;
  addGradientProduct(
      step,
      terrainProduct(step.input, "slope",
                     percent   ? "%"
                     : radians ? "rad"
                               : "°",
                     {"magma"}),
      {.formula = percent ? kernels::TerrainFormula::steepness : kernels::TerrainFormula::slope, .outputScale = scale});
}

}  // namespace

StepType slopeStep() {
  return {.name = "slope",
          .title = "Slope",
          .family = "terrain",
          .help = "How steep the ground is",
          .kinds = {Kind::elevation},
          .parameters = {choiceOf("unit", "An angle, or rise over run", {"degrees", "percent", "radians"}),
                         zFactorParameter(), gradientParameter(), edgesParameter(), scaleParameter()},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
