#include "core/steps/terrain/north.h"
#include "core/steps/terrain/terrain.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const bool radians = step.arguments.is("unit", "radians");
  const DisplayHint display{"cyclic", Interval{0, radians ? 2 * std::numbers::pi : 360}, false, true};
  detail::warnOfNorth(step);
  addGradientProduct(step, terrainProduct(step.input, "aspect", radians ? "rad" : "°", display),
                     {.formula = kernels::TerrainFormula::aspect,
                      .outputScale = radians ? 1 : static_cast<float>(1 / radiansPerDegree),
                      .trigonometric = step.arguments.is("convention", "trigonometric"),
                      .flatAspect = step.arguments.is("flat", "zero") ? 0 : kernels::notANumber});
}

}  // namespace

StepType aspectStep() {
  Parameter zFactor = zFactorParameter();
  zFactor.advanced = true;
  return {.name = "aspect",
          .title = "Aspect",
          .family = "terrain",
          .help = "The direction that the ground faces",
          .kinds = {Kind::elevation},
          .parameters = {choiceOf("unit", "Of the angle", {"degrees", "radians"}),
                         choiceOf("convention", "Clockwise from north, or counter-clockwise from east",
                                  {"azimuth", "trigonometric"}),
                         choiceOf("flat", "The value of flat ground", {"nodata", "zero"}), zFactor, gradientParameter(),
                         edgesParameter(), scaleParameter(), detail::northParameter()},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
