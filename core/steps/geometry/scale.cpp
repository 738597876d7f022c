#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

Parameter multiplier(std::string name, std::string help, Adapt adapt = {}) {
  const bool perAxis = name.size() == 1;
  return {.name = std::move(name),
          .help = std::move(help),
          .initial = "1",
          .slider = {0.25, 4},
          .limits = {0.01, 1000},
          .logarithmic = true,
          .advanced = perAxis,
          .adapt = std::move(adapt)};
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  Vec3 factors = Vec3{given.number("x"), given.number("y"), given.number("z")} * given.number("factor");
  if (step.input.dimensions() == 2) factors.z = 1;
  moveContent(step, Affine::scaling(factors));
}

}  // namespace

StepType scaleStep() {
  return {.name = "scale",
          .title = "Scale",
          .family = "geometry",
          .help = "Enlarges or shrinks the content about its centre, on the same grid",
          .kinds = movableKinds(),
          .parameters = {multiplier("factor", "Above 1 enlarges"), multiplier("x", "A further factor along x"),
                         multiplier("y", "Along y"), multiplier("z", "Along z", onlyIn3D)},
          .skippable = true,
          .telling = always({{"factor", "1.5"}}),
          .build = build};
}

}  // namespace diptych
