#include "core/steps/terrain/terrain.h"

namespace diptych {

StepType curvatureStep() {
  return {
      .name = "curvature",
      .title = "Curvature",
      .family = "terrain",
      .help = "How the ground bends: positive on ridges and knolls, negative in hollows",
      .kinds = {Kind::elevation},
      .parameters = {choiceOf("kind", "Down the slope, across it, or the mean of both", {"profile", "plan", "mean"}),
                     zFactorParameter(), edgesParameter(), scaleParameter()},
      .objection = needsOneBand,
      .build = [](StepContext& step) {
        addGradientProduct(step, terrainProduct(step.input, "curvature", "1/m", {"diverging", {}, true}),
                           {.formula = kernels::TerrainFormula::curvature,
                            .curvature = step.arguments.choice<kernels::Curvature>("kind")});
      }};
}

}  // namespace diptych
