#include "core/steps/terrain/horizon.h"

// The steps that show one product of the horizon.
namespace diptych {
namespace {

using enum kernels::HorizonProduct;

void addHorizon(StepContext& step, const Description& output, const HorizonSearch& search) {
  step.chain.continueFrom(horizonPass(step.chain.key(), step.chain.image(), output, Ground(step), search));
}

}  // namespace

StepType skyViewStep() {
  return {.name = "sky-view",
          .title = "Sky view",
          .family = "terrain",
          .help = "The share of the sky that each cell sees",
          .kinds = {Kind::elevation},
          .parameters = {radiusParameter("How far each ray looks", 10), directionsParameter(), zFactorParameter(),
                         scaleParameter()},
          .objection = needsOneBand,
          .build = [](StepContext& step) {
            addHorizon(step, terrainProduct(step.input, "sky view", "", {"gray"}), allRound(step, skyView));
          }};
}

StepType opennessStep() {
  return {.name = "openness",
          .title = "Openness",
          .family = "terrain",
          .help = "The mean angle from the zenith down to the horizon",
          .kinds = {Kind::elevation},
          .parameters = {radiusParameter("How far each ray looks", 10), directionsParameter(),
                         choiceOf("sign", "Positive brings out ridges; negative, of the ground upside down, ditches",
                                  {"positive", "negative"}),
                         zFactorParameter(), scaleParameter()},
          .objection = needsOneBand,
          .build = [](StepContext& step) {
            HorizonSearch search = allRound(step, openness);
            search.inverted = step.arguments.is("sign", "negative");
            addHorizon(step, terrainProduct(step.input, "openness", "°", {"gray"}), search);
          }};
}

}  // namespace diptych
