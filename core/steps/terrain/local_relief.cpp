#include "core/engine/passes/filter_pass.h"
#include "core/steps/terrain/terrain.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const int radius = step.arguments.number("radius");
  const kernels::Taps box{radius, std::vector<float>(radius + 1, 1)};
  Pass pass = filterPass(step.input, {.taps = {box, box}, .skipsNodata = true, .reflects = false, .subtracts = true});
  pass.description = terrainProduct(step.input, "local relief", step.input.unit, {"diverging", {}, true});
  step.chain.append(std::move(pass));
}

}  // namespace

StepType localReliefStep() {
  return {.name = "local-relief",
          .title = "Local relief",
          .family = "terrain",
          .help = "Height above the mean of the square around each cell",
          .kinds = {Kind::elevation},
          .parameters = {radiusParameter("From the cell to the square's side", 20)},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
