#include "core/data/height_unit.h"
#include "core/steps/terrain/horizon.h"
#include "kernels/terrain/dominance.h"

namespace diptych {
namespace {

/// Rings of whole cells, each weighted by its area over its distance, as the Toolbox samples them.
std::vector<kernels::detail::RingSample> ringsOf(int inner, int outer, int directions) {
  std::vector<kernels::detail::RingSample> samples;
  for (int k = 0; k < directions; ++k) {
    const double angle = 360. * k / directions * radiansPerDegree;
    for (int distance = inner; distance <= outer; ++distance) {
      samples.push_back({-static_cast<int>(std::rint(std::cos(angle) * distance)),
                         -static_cast<int>(std::rint(std::sin(angle) * distance)),
                         static_cast<float>((2. * distance + 1) / distance)});
    }
  }
  return samples;
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  const int inner = given.number("inner"), outer = given.number("radius");
  if (inner > outer) refuse("inner must not exceed radius.");
  if (!step.input.holdsHeights()) step.warn("it takes its input for heights, but that is " + step.input.quantity + ".");
  const auto samples = ringsOf(inner, outer, static_cast<int>(given.number("directions")));
  const float scale = given.number("z-factor") * detail::metresPerHeight(step.input) / given.number("height");
  const auto run = [samples, scale](Stream& stream, const kernels::View& around, const kernels::View& result) {
    kernels::detail::findDominance(stream, around, result, samples, scale);
  };
  const Description output = terrainProduct(step.input, "local dominance", "", {"gray"});
  step.chain.continueFrom(detail::rayPass(step.chain.key(), step.chain.image(), output, outer, samples.size(), run));
}

}  // namespace

StepType localDominanceStep() {
  Parameter inner = radiusParameter("Where the ring around each cell begins", 10), directions = directionsParameter();
  inner.name = "inner";
  directions.initial = "24";
  return {.name = "local-dominance",
          .title = "Local dominance",
          .family = "terrain",
          .help = "How steeply an observer looks down on a ring of ground; 1 where it is level",
          .kinds = {Kind::elevation},
          .parameters = {inner,
                         radiusParameter("Where it ends", 20),
                         directions,
                         {.name = "height",
                          .help = "Of the observer's eyes",
                          .unit = "m",
                          .initial = "1.7",
                          .slider = {0.1, 20},
                          .limits = {1e-3, 1e6},
                          .logarithmic = true},
                         zFactorParameter()},
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych
