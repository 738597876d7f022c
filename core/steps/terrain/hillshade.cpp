#include "core/steps/terrain/north.h"
#include "core/steps/terrain/terrain.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  using enum kernels::TerrainFormula;
  constexpr std::array variants{shade, combinedShade, multidirectionalShade, igorShade};
  kernels::TerrainParameters parameters{.formula = variants[step.arguments.choice<int>("variant")]};
  setLight(parameters, step.arguments.number("azimuth"), step.arguments.number("altitude"));
  detail::warnOfNorth(step);
  addGradientProduct(step, shadeProduct(step.input), parameters);
}

}  // namespace

StepType hillshadeStep() {
  return {.name = "hillshade",
          .title = "Hillshade",
          .family = "terrain",
          .help = "The ground as a distant light shows it",
          .kinds = {Kind::elevation},
          .parameters = {azimuthParameter(), altitudeParameter(), zFactorParameter(),
                         choiceOf("variant",
                                  "Combined darkens steep ground; multidirectional has four fixed lights; Igor's is "
                                  "gentle enough to lie under a map",
                                  {"regular", "combined", "multidirectional", "igor"}),
                         gradientParameter(), edgesParameter(), scaleParameter(), detail::northParameter()},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
