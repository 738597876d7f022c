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
  if (given.flag("of-view")) factors = {1 / factors.x, 1 / factors.y, 1 / factors.z};
  Affine motion = Affine::scaling(factors);
  if (const auto thick = detail::thickAxisOf(step)) {
    const Vec3 across = normalised(step.input.grid.indexToWorld.axes[*thick]);
    for (int axis = 0; axis < 3; ++axis)
      motion.axes[axis] = motion.axes[axis] + across * (across[axis] - dot(motion.axes[axis], across));
  }
  moveContent(step, motion);
}

}  // namespace

StepType scaleStep() {
  return {.name = "scale",
          .title = "Scale",
          .family = "geometry",
          .help = "Enlarges or shrinks the content about its centre, on the same grid",
          .kinds = movableKinds(),
          .parameters = {multiplier("factor", "Above 1 enlarges"), multiplier("x", "A further factor along x"),
                         multiplier("y", "Along y"), multiplier("z", "Along z", onlyIn3D),
                         detail::advanced(
                             flagOf("of-view", "Scales the field of view, as nnU-Net does, so that above 1 shrinks")),
                         detail::thickParameter("scales within the slices only")},
          .skippable = true,
          .telling = always({{"factor", "1.5"}}),
          .build = build};
}

}  // namespace diptych
